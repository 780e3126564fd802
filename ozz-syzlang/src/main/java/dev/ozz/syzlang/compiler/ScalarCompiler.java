package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.exec.MemoryWrite.Format;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.ScalarType.Measure;
import dev.ozz.syzlang.type.Storage;
import dev.ozz.syzlang.type.Type;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Compiles the built-in integer types. */
final class ScalarCompiler {
  private static final int MAX_PROCESSES = 32;

  private static final Map<String, Storage> INTEGERS =
      Map.of(
          "int8", Storage.plain(1),
          "int16", Storage.plain(2),
          "int32", Storage.plain(4),
          "int64", Storage.plain(8),
          "intptr", Storage.plain(Type.POINTER_BYTES),
          "int16be", new Storage(2, Format.BIG_ENDIAN, 0),
          "int32be", new Storage(4, Format.BIG_ENDIAN, 0),
          "int64be", new Storage(8, Format.BIG_ENDIAN, 0));

  private static final Map<String, Measure> MEASURES =
      Map.of(
          "len", Measure.ELEMENTS,
          "bitsize", Measure.BITS,
          "bytesize", Measure.BYTES,
          "bytesize2", Measure.WORDS_OF_2,
          "bytesize4", Measure.WORDS_OF_4,
          "bytesize8", Measure.WORDS_OF_8,
          "offsetof", Measure.OFFSET);

  private final Namespace names;
  private final FlagSets sets;
  private final Numbers numbers;

  ScalarCompiler(Namespace names, FlagSets sets, Numbers numbers) {
    this.names = names;
    this.sets = sets;
    this.numbers = numbers;
  }

  /** The storage that {@code intN} names, or null for any other name. */
  static @Nullable Storage integerNamed(String name) {
    return INTEGERS.get(name);
  }

  /**
   * Returns null if the term is no integer type.
   *
   * @param implied the base in a call's argument or in {@code fmt}, where none is written
   */
  @Nullable ScalarType compile(Term term, @Nullable Storage implied) {
    if (INTEGERS.containsKey(term.text())) {
      Storage own = storage(term.withArguments(List.of()));
      return integer(term, implied != null && implied.isText() ? asText(own, implied) : own);
    }
    Measure measure = MEASURES.get(term.text());
    if (measure != null) {
      Storage storage = base(term, 1, implied, "path");
      return new ScalarType.Length(storage, term.arguments().get(0).path(), measure);
    }
    return switch (term.text()) {
      case "const" -> constant(base(term, 1, implied, "value"), term.arguments().get(0));
      case "flags" -> flags(base(term, 1, implied, "set"), term.arguments().get(0));
      case "proc" -> perProcess(base(term, 2, implied, "start, count"), term);
      case "fileoff" -> new ScalarType.Plain(base(term, 0, implied, ""));
      case "csum" -> checksum(term);
      default -> null;
    };
  }

  private static Storage asText(Storage own, Storage text) {
    return new Storage(own.bytes(), text.format(), 0);
  }

  private Storage base(Term term, int before, @Nullable Storage implied, String usage) {
    if (implied != null) {
      term.arguments(before, before + 1, term.text() + "[" + usage + "]");
      return implied;
    }
    String withBase = term.text() + "[" + (before == 0 ? "" : usage + ", ") + "intN]";
    return storage(term.arguments(before + 1, before + 1, withBase).get(before));
  }

  private Storage storage(Term written) {
    Term term = names.expand(written);
    Storage whole = INTEGERS.get(term.text());
    if (whole == null || !term.arguments().isEmpty() || term.tail().size() > 1) {
      throw written.error("is no base type. Use one such as int32 or int16:3");
    }
    if (term.tail().isEmpty()) {
      return whole;
    }
    long bits = numbers.value(term.tail().get(0));
    if (bits < 1 || bits > whole.bits()) {
      throw written.error("does not fit its base. Use 1 to " + whole.bits() + " bits");
    }
    return new Storage(whole.bytes(), whole.format(), (int) bits);
  }

  private ScalarType integer(Term term, Storage storage) {
    List<Term> arguments = term.arguments(0, 2, "intN, intN[value] or intN[low:high, step]");
    if (arguments.isEmpty()) {
      return new ScalarType.Plain(storage);
    }
    Term first = arguments.get(0);
    if (first.tail().isEmpty() && arguments.size() == 1) {
      return names.set(first) != null ? flags(storage, first) : constant(storage, first);
    }
    long low = numbers.low(first);
    long high = numbers.high(first);
    long step = arguments.size() == 2 ? numbers.value(arguments.get(1)) : 1;
    if (low == 0 && high == -1) {
      high = storage.cut(-1);
    }
    boolean ordered = low <= high || Long.compareUnsigned(low, high) <= 0;
    numbers.require(ordered, term, "runs backwards. Put the low end first");
    numbers.require(step != 0, term, "has a step of 0. Use 1 or more");
    return new ScalarType.Range(storage, low, ordered ? high : low, step == 0 ? 1 : step);
  }

  private ScalarType constant(Storage storage, Term value) {
    return new ScalarType.Constant(storage, storage.cut(numbers.value(value)));
  }

  private ScalarType flags(Storage storage, Term set) {
    List<Long> members = sets.integers(set);
    if (members.isEmpty() || members.equals(List.of(0L))) {
      return new ScalarType.Constant(storage, 0);
    }
    boolean bitMask = true;
    long seen = 0;
    for (long member : members) {
      bitMask &= member != 0 && (seen & member) == 0;
      seen |= member;
    }
    return new ScalarType.Flags(storage, members, bitMask);
  }

  private ScalarType perProcess(Storage storage, Term term) {
    long start = numbers.value(term.arguments().get(0));
    long count = numbers.value(term.arguments().get(1));
    if (count < 1 || count > Long.MAX_VALUE / MAX_PROCESSES) {
      throw term.error("has no usable count. Give each process 1 value or more");
    }
    return new ScalarType.PerProcess(storage, start, count);
  }

  private ScalarType checksum(Term term) {
    String usage = "csum[target, inet, int16be] or csum[target, pseudo, protocol, int16be]";
    List<Term> arguments = term.arguments(3, 4, usage);
    boolean pseudo = arguments.size() == 4;
    Storage storage = storage(arguments.get(arguments.size() - 1));
    if (!arguments.get(1).is(pseudo ? "pseudo" : "inet") || storage.bits() != Short.SIZE) {
      throw term.error("is no checksum. Write " + usage);
    }
    return new ScalarType.Checksum(
        storage,
        arguments.get(0).text(),
        pseudo ? OptionalLong.of(numbers.value(arguments.get(2))) : OptionalLong.empty());
  }
}
