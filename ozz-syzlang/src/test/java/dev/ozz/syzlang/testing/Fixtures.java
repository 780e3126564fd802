package dev.ozz.syzlang.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.CompositeType;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Syscall;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Descriptions and programs for tests. */
public final class Fixtures {
  private static @Nullable Descriptions syzkaller;

  private Fixtures() {}

  /** Compiles one description, with a {@code .const} file of these lines. */
  public static Descriptions compile(String text, String... constants) {
    String table = "arches = amd64\n" + String.join("\n", constants);
    return DescriptionLoader.compile(
        "the test's descriptions",
        Map.of("box.txt", text.getBytes(UTF_8), "box.txt.const", table.getBytes(UTF_8)));
  }

  /** Invented descriptions that use every kind of type. */
  public static Descriptions everyType() {
    return compile(resource("every-type.txt"), "BOX_MAX = 64");
  }

  /** A file of the test resources. */
  public static String resource(String name) {
    try (InputStream in = Fixtures.class.getResourceAsStream("/" + name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A path among the outside inputs. The test is skipped without it. */
  public static Path shared(String name) {
    Path path = Path.of(System.getProperty("ozz.shared", ""), name);
    assumeTrue(Files.exists(path), () -> "set ozz.shared to a folder that has " + name);
    return path;
  }

  /** syzkaller's own descriptions. */
  public static synchronized Descriptions syzkaller() {
    if (syzkaller == null) {
      syzkaller = DescriptionLoader.load(shared("syzkaller"));
    }
    return syzkaller;
  }

  /** Every call that can be used, with all pseudo-calls taken as implemented. */
  public static CallSelection selectAll(Descriptions descriptions) {
    Set<String> names =
        descriptions.calls().stream().map(Syscall::baseName).collect(Collectors.toSet());
    CallFilter filter = new CallFilter(List.of(), List.of(), names);
    return CallSelection.of(descriptions, filter.withMode(CallFilter.Mode.ANY));
  }

  /** Reads a program leniently. */
  public static ParsedProgram parse(Descriptions descriptions, String text) {
    return new ProgramParser(descriptions, ProgramParser.Mode.LENIENT).parse("test", text);
  }

  /** Reads a program of the embedded descriptions. */
  public static Program program(String text) {
    return parse(DescriptionLoader.embedded(), text).program();
  }

  /** The struct or union of this name. */
  public static CompositeType composite(Descriptions descriptions, String name) {
    return descriptions.composites().stream()
        .filter(type -> type.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
