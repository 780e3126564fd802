package dev.ozz.syzlang.recorded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Syscall;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The calls of programs that were recorded from C: each system call once, as {@code NAME$c}, with
 * arguments of any shape. They go with any descriptions, and are never generated.
 */
public final class RecordedCalls {
  static final String VARIANT = "$c";

  /** The call that only writes its first argument's memory. */
  public static final String STORE = "syz_memcpy_off" + VARIANT;

  private static final Map<Long, RecordedSyscall> BY_NUMBER = readTable();

  private static final class Compiled {
    static final Descriptions INSTANCE = compile();
  }

  private RecordedCalls() {}

  public static Optional<RecordedSyscall> numbered(long number) {
    return Optional.ofNullable(BY_NUMBER.get(number));
  }

  public static Descriptions descriptions() {
    return Compiled.INSTANCE;
  }

  public static Optional<Syscall> named(String name) {
    return name.endsWith(VARIANT) ? descriptions().call(name) : Optional.empty();
  }

  public static boolean include(Syscall call) {
    return named(call.name()).filter(call::equals).isPresent();
  }

  private static Map<Long, RecordedSyscall> readTable() {
    Map<Long, RecordedSyscall> table = new TreeMap<>();
    for (String line : resource("calls.txt").lines().filter(one -> !one.startsWith("#")).toList()) {
      String[] words = (line + " ").split(" ", -1);
      long number = Long.parseLong(words[0]);
      table.put(
          number,
          new RecordedSyscall(
              number, words[1], words[2].chars().mapToObj(RecordedSyscall.Role::of).toList()));
    }
    return table;
  }

  private static Descriptions compile() {
    StringBuilder text = new StringBuilder(resource("types.txt"));
    StringBuilder numbers = new StringBuilder("arches = amd64\n");
    for (RecordedSyscall call : BY_NUMBER.values()) {
      text.append(
          IntStream.range(0, call.roles().size())
              .mapToObj(i -> "a" + i + " c_argument")
              .collect(Collectors.joining(", ", call.variant() + "(", ") c_result\n")));
      numbers.append("__NR_%s = %d\n".formatted(call.name(), call.number()));
    }
    return DescriptionLoader.compile(
        "the recorded calls",
        Map.of(
            "recorded.txt", text.toString().getBytes(UTF_8),
            "recorded.txt.const", numbers.toString().getBytes(UTF_8)));
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(RecordedCalls.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
