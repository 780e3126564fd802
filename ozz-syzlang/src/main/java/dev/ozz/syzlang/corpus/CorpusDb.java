package dev.ozz.syzlang.corpus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.Program;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** Reads and writes syzkaller's {@code corpus.db}: a log of deflated programs. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here spans the whole of its own array.
public final class CorpusDb {
  private static final int FILE_MAGIC = 0x000baddb;
  private static final int RECORD_MAGIC = 0x0fee1bad;
  private static final int VERSION = 2;
  private static final long DELETED = -1;
  private static final int MAX_KEY_BYTES = 64 << 10;
  private static final long MAX_TOTAL_BYTES = 1L << 30;

  /** One program's text, under an opaque key. */
  @SuppressWarnings("ArrayRecordComponent") // Program text is bytes, and is only handed on.
  public record Entry(String key, byte[] text) {}

  /**
   * The live records of a file.
   *
   * @param truncated whether the file ends in a cut or damaged record; those before it are kept
   */
  public record Contents(List<Entry> entries, boolean truncated) {}

  private final Path file;
  private final InputStream in;
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private long totalBytes;

  private CorpusDb(Path file, InputStream in) {
    this.file = file;
    this.in = in;
  }

  /** Whether the file starts as a corpus does. */
  public static boolean isCorpusDb(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(4), buffer(4).putInt(FILE_MAGIC).array());
    }
  }

  /** Reads a corpus without changing its file. */
  public static Contents read(Path file) throws IOException {
    if (Files.size(file) > 0 && !isCorpusDb(file)) {
      throw new SyzlangException(file + " is no corpus.db. Give the one in syzkaller's workdir.");
    }
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      CorpusDb reader = new CorpusDb(file, in);
      boolean whole = reader.readAll();
      return new Contents(List.copyOf(reader.entries.values()), !whole);
    }
  }

  private boolean readAll() throws IOException {
    try {
      if (!atEnd()) {
        readHeader();
      }
      while (!atEnd()) {
        readRecord();
      }
      return true;
    } catch (EOFException | ZipException e) {
      return false;
    }
  }

  private void readHeader() throws IOException {
    int version = take(8).getInt(4);
    if (version != 1 && version != VERSION) {
      throw new SyzlangException(
          file
              + " has format version "
              + version
              + ". Unpack it with syz-db, and give the folder.");
    }
    take(version == VERSION ? Long.BYTES : 0);
  }

  private void readRecord() throws IOException {
    if (take(4).getInt() != RECORD_MAGIC) {
      throw new ZipException("no record starts here");
    }
    String key = new String(counted(MAX_KEY_BYTES), ISO_8859_1);
    if (take(8).getLong() == DELETED) {
      entries.remove(key);
      return;
    }
    byte[] text = inflate(counted(2 * SourceText.MAX_BYTES));
    totalBytes += key.length() + text.length;
    if (totalBytes > MAX_TOTAL_BYTES) {
      throw new SyzlangException(file + " inflates to over 1 GiB. Split it with syz-db.");
    }
    entries.put(key, new Entry(key, text));
  }

  private static byte[] inflate(byte[] stored) throws IOException {
    if (stored.length == 0) {
      return stored;
    }
    Inflater inflater = new Inflater(true);
    try (InputStream value = new InflaterInputStream(new ByteArrayInputStream(stored), inflater)) {
      // One byte over the limit lets the parser refuse this program alone.
      return value.readNBytes(SourceText.MAX_BYTES + 1);
    } finally {
      inflater.end();
    }
  }

  private byte[] counted(int limit) throws IOException {
    int length = take(4).getInt();
    if (length < 0 || length > limit) {
      throw new ZipException("a length is over its limit");
    }
    return take(length).array();
  }

  private ByteBuffer take(int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private boolean atEnd() throws IOException {
    in.mark(1);
    boolean end = in.read() < 0;
    in.reset();
    return end;
  }

  /** Replaces the file in one step, so a reader never sees half of it. */
  public static void write(Path file, Collection<Program> programs) throws IOException {
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial))) {
      out.write(buffer(16).putInt(FILE_MAGIC).putInt(VERSION).array());
      for (Program program : programs) {
        byte[] text = program.text().getBytes(ISO_8859_1);
        byte[] key = key(text).getBytes(ISO_8859_1);
        byte[] stored = deflate(text);
        ByteBuffer head = buffer(20 + key.length).putInt(RECORD_MAGIC).putInt(key.length).put(key);
        out.write(head.putLong(0).putInt(stored.length).array());
        out.write(stored);
      }
    }
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static byte[] deflate(byte[] text) throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
    try (OutputStream out = new DeflaterOutputStream(stored, deflater)) {
      out.write(text);
    } finally {
      deflater.end();
    }
    return stored.toByteArray();
  }

  /** syzkaller names a program by its SHA-1. */
  private static String key(byte[] text) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(text));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-1", e);
    }
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
