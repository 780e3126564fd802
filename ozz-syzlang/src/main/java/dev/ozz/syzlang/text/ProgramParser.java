package dev.ozz.syzlang.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.DataArea;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.Descriptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads syzkaller's program text. */
public final class ProgramParser {
  /** Ends the one kind of repair that canonical text needs, since it leaves out last defaults. */
  public static final String FILLS_WITH_DEFAULTS = "fills the rest with defaults";

  private static final Pattern REQUIRES = Pattern.compile("\\s*#\\s*requires:(.*)");
  private static final String ARCH = "arch=";

  /** What to do about a program that does not quite fit its descriptions. */
  public enum Mode {
    /** Refuse it. */
    STRICT,
    /** Mend it where that is possible, and list the repairs. */
    LENIENT
  }

  private final Descriptions descriptions;
  private final Mode mode;

  public ProgramParser(Descriptions descriptions, Mode mode) {
    this.descriptions = descriptions;
    this.mode = mode;
  }

  /** The architecture that a program's {@code # requires:} line asks for, if that is not ours. */
  public static Optional<String> foreignArchitecture(byte[] text) {
    return foreignArchitecture(requirements(SourceText.decode(text)));
  }

  private static Optional<String> foreignArchitecture(Set<String> requirements) {
    if (requirements.contains("-" + ARCH + Descriptions.ARCHITECTURE)) {
      return Optional.of("anything but " + Descriptions.ARCHITECTURE);
    }
    return requirements.stream()
        .filter(word -> word.startsWith(ARCH))
        .map(word -> SourceText.excerpt(word.substring(ARCH.length())))
        .findFirst()
        .filter(unused -> !requirements.contains(ARCH + Descriptions.ARCHITECTURE));
  }

  /** Reads a file. */
  public ParsedProgram parse(Path file) {
    return parse(file.toString(), SourceText.read(file));
  }

  /** Reads text; {@code source} names it in messages. */
  public ParsedProgram parse(String source, String text) {
    return parse(source, text.getBytes(UTF_8));
  }

  /** Reads the bytes of a program; {@code source} names it in messages. */
  public ParsedProgram parse(String source, byte[] bytes) {
    SourceText.checkSize(source, bytes);
    String text = SourceText.decode(bytes);
    Set<String> requirements = requirements(text);
    Optional<String> foreign = foreignArchitecture(requirements);
    if (foreign.isPresent()) {
      throw new SyzlangException(
          source + " is written for " + foreign.get() + ". Give a program for amd64.");
    }
    Diagnostics diagnostics = new Diagnostics(source, mode == Mode.STRICT);
    CallBinder binder = new CallBinder(descriptions, diagnostics);
    List<Call> calls = new ArrayList<>();
    List<String> comments = new ArrayList<>();
    int number = 0;
    for (String line : (Iterable<String>) text.lines()::iterator) {
      diagnostics.moveTo(++number);
      if (line.isBlank() || line.stripLeading().startsWith("#")) {
        continue;
      }
      if (calls.size() == Program.MAX_CALLS) {
        throw diagnostics.error("the program has over " + Program.MAX_CALLS + " calls", "Split it");
      }
      Node.CallLine written = new LineParser(line, diagnostics).parse();
      calls.add(binder.bind(written));
      comments.add(written.comment());
    }
    DataArea area = new DataArea();
    calls.forEach(area::reserve);
    calls.replaceAll(area::place);
    return new ParsedProgram(Program.of(calls), diagnostics.repairs(), comments, requirements);
  }

  private static Set<String> requirements(String text) {
    return text.lines()
        .map(REQUIRES::matcher)
        .filter(Matcher::matches)
        .flatMap(line -> Arrays.stream(line.group(1).strip().split("\\s+")))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
