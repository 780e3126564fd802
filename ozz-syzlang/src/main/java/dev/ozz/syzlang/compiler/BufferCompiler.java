package dev.ozz.syzlang.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.type.ArrayType;
import dev.ozz.syzlang.type.Bounds;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.BufferType.Kind;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compiles the built-in types that are bytes in place. */
final class BufferCompiler {
  private static final Set<String> INSTRUCTION_SETS =
      Set.of("target", "x86_real", "x86_16", "x86_32", "x86_64", "arm64", "ppc64", "riscv64");

  private final FlagSets sets;
  private final Numbers numbers;

  BufferCompiler(FlagSets sets, Numbers numbers) {
    this.sets = sets;
    this.numbers = numbers;
  }

  /** Returns null if the term is no such type. */
  @Nullable BufferType compile(Term term) {
    return switch (term.text()) {
      case "void" -> BufferType.VOID;
      case "string" -> string(term.arguments(0, 2, "string[values, size]"), true);
      case "stringnoz" -> string(term.arguments(0, 1, "stringnoz[values]"), false);
      case "glob" -> glob(term.arguments(1, 1, "glob[\"pattern\"]").get(0));
      case "text" -> machineCode(term.arguments(1, 1, "text[x86_64]").get(0));
      case "compressed_image" -> BufferType.blob(Kind.IMAGE, Bounds.ANY);
      default -> null;
    };
  }

  /** Arrays of plain bytes, and fixed arrays of a constant, are data and not lists. */
  static Type array(Term term, Type element, Bounds count) {
    if (element instanceof ScalarType.Plain plain && plain.size() == 1) {
      return BufferType.blob(Kind.BLOB, count);
    }
    if (element instanceof ScalarType.Constant constant
        && count.isFixed()
        && !constant.storage().isText()) {
      int width = constant.storage().bytes();
      long bytes = checkedSize(term, count.min() * width);
      ByteBuffer unit = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      unit.putLong(constant.storage().inMemoryOrder(constant.value()));
      String value = new String(unit.array(), 0, width, ISO_8859_1).repeat((int) count.min());
      return new BufferType(Kind.STRING, Bounds.exactly(bytes), List.of(value), false, width);
    }
    return new ArrayType(element, count);
  }

  private BufferType string(List<Term> arguments, boolean terminated) {
    if (arguments.isEmpty()) {
      return new BufferType(Kind.STRING, Bounds.ANY, List.of(), terminated, 1);
    }
    Term source = arguments.get(0);
    Bounds length = Bounds.ANY;
    if (arguments.size() == 2) {
      length = Bounds.exactly(checkedSize(arguments.get(1), numbers.value(arguments.get(1))));
    }
    if (source.is("filename")) {
      return new BufferType(Kind.FILENAME, length, List.of(), terminated, 1);
    }
    List<String> values = new ArrayList<>();
    for (String text :
        source.kind() == Term.Kind.STRING ? List.of(source.text()) : sets.strings(source)) {
      String value = terminated ? text + '\0' : text;
      values.add(length.isFixed() ? padded(source, value, (int) length.min()) : value);
    }
    int first = values.get(0).length();
    if (values.stream().allMatch(value -> value.length() == first)) {
      length = Bounds.exactly(first);
    }
    return new BufferType(Kind.STRING, length, List.copyOf(values), terminated, 1);
  }

  private String padded(Term source, String value, int size) {
    numbers.require(value.length() <= size, source, "is over " + size + " bytes. Raise the size");
    return new String(Arrays.copyOf(value.toCharArray(), size));
  }

  private static long checkedSize(Term term, long bytes) {
    if (bytes < 0 || bytes > Executable.DATA_BYTES) {
      throw term.error("does not fit the data area of 16 MiB. Use a smaller size");
    }
    return bytes;
  }

  private static BufferType glob(Term patterns) {
    if (patterns.kind() != Term.Kind.STRING) {
      throw patterns.error("is no pattern. Put it in double quotes");
    }
    return new BufferType(Kind.GLOB, Bounds.ANY, List.of(patterns.text().split(":", -1)), true, 1);
  }

  private static BufferType machineCode(Term kind) {
    if (!INSTRUCTION_SETS.contains(kind.text())) {
      throw kind.error("is no kind of code. Use one of " + new TreeSet<>(INSTRUCTION_SETS));
    }
    return BufferType.blob(Kind.MACHINE_CODE, Bounds.ANY);
  }
}
