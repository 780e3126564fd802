package dev.ozz.core.recording;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.build.ProgramCompiler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.zip.DeflaterOutputStream;

/**
 * A user's own program, ready to be sent to a guest.
 *
 * @param compressed the static ELF file
 */
@SuppressWarnings("ArrayRecordComponent") // Large, and never changed once built.
public record CProgram(Path file, byte[] compressed) {
  private static final int MAX_SOURCE_BYTES = 16 << 20;
  private static final int MAX_ELF_BYTES = 32 << 20;
  private static final int MAX_COMPRESSED_BYTES = 4_000_000;

  private static final byte[] ELF_MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final int CLASS_OFFSET = 4;
  private static final int CLASS_64 = 2;
  private static final int TYPE_OFFSET = 16;
  private static final Set<Integer> RUNNABLE_TYPES = Set.of(2, 3);
  private static final int MACHINE_OFFSET = 18;
  private static final int MACHINE_X86_64 = 62;
  private static final int SEGMENTS_OFFSET = 32;
  private static final int SEGMENT_COUNT_OFFSET = 56;
  private static final int SEGMENT_BYTES = 56;
  private static final int INTERPRETER_SEGMENT = 3;

  /** Whether the file is C by its name, or ELF by its content. */
  public static boolean isOne(Path file) {
    return isSource(file) || isElf(file);
  }

  /** Compiles a C file, or checks an ELF file. */
  public static CProgram read(Path file, ProgramCompiler compiler) {
    byte[] elf =
        isSource(file)
            ? compiler.compile(file, UserFiles.read(file, "C program", MAX_SOURCE_BYTES))
            : checked(file, UserFiles.bytes(file, "program", MAX_ELF_BYTES));
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(elf);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (packed.size() > MAX_COMPRESSED_BYTES) {
      throw OzzException.badInput(
          "%s takes %d bytes when compressed, and a guest takes %d. Strip it, or split it."
              .formatted(file, packed.size(), MAX_COMPRESSED_BYTES));
    }
    return new CProgram(file, packed.toByteArray());
  }

  private static boolean isSource(Path file) {
    return file.toString().endsWith(".c");
  }

  /** A pipe can be read only once, so it is never looked into. */
  private static boolean isElf(Path file) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(ELF_MAGIC.length), ELF_MAGIC);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] checked(Path file, byte[] elf) {
    ByteBuffer in = ByteBuffer.wrap(elf).order(ByteOrder.LITTLE_ENDIAN);
    try {
      if (in.get(CLASS_OFFSET) != CLASS_64
          || in.getShort(MACHINE_OFFSET) != MACHINE_X86_64
          || !RUNNABLE_TYPES.contains((int) in.getShort(TYPE_OFFSET))) {
        throw OzzException.badInput(
            file + " is no program for x86-64. Compile and link it for that.");
      }
      for (int i = 0; i < Short.toUnsignedInt(in.getShort(SEGMENT_COUNT_OFFSET)); i++) {
        int at = Math.toIntExact(in.getLong(SEGMENTS_OFFSET) + (long) i * SEGMENT_BYTES);
        if (in.getInt(at) == INTERPRETER_SEGMENT) {
          throw OzzException.badInput(
              file + " needs shared libraries, and a guest has none. Link it with -static.");
        }
      }
      return elf;
    } catch (IndexOutOfBoundsException | ArithmeticException e) {
      throw OzzException.badInput(file + " is a damaged ELF file. Build or copy it again.", e);
    }
  }
}
