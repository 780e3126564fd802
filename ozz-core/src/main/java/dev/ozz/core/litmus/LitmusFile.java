package dev.ozz.core.litmus;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A litmus test that has been read, and the result that its author expects. */
public final class LitmusFile {
  static final int MOST_BYTES = 64 << 10;

  private static final Pattern RESULT =
      Pattern.compile("Result:\\s*(Never|Sometimes|Always|Maybe|DEADLOCK)\\b([^\\n]*DATARACE)?");
  private static final Pattern ASSEMBLY =
      Pattern.compile("\\A\\s*(X86|X86_64|AArch64|ARM|PPC|RISCV|MIPS|LISA|BPF)[ \\t]");

  private final Path path;
  private final @Nullable MatchResult result;
  private final Content content;
  private final boolean malformed;

  private LitmusFile(Path path, @Nullable MatchResult result, Content content) {
    this(path, result, content, false);
  }

  private LitmusFile(Path path, @Nullable MatchResult result, Content content, boolean malformed) {
    this.malformed = malformed;
    this.path = path;
    this.result = result;
    this.content = content;
  }

  /**
   * Reads files, and every {@code .litmus} file under folders. A malformed file is bad input at
   * once if it was named. One that was found has a {@link #fault}.
   */
  public static List<LitmusFile> readAll(List<Path> paths) {
    return paths.stream()
        .flatMap(path -> Files.isDirectory(path) ? testsUnder(path).stream() : Stream.of(path))
        .distinct()
        .map(path -> paths.contains(path) ? read(path) : readOrRefuse(path))
        .toList();
  }

  private static LitmusFile read(Path path) {
    return parse(path, UserFiles.read(path, "litmus test", MOST_BYTES));
  }

  private static LitmusFile readOrRefuse(Path path) {
    try {
      return read(path);
    } catch (OzzException e) {
      return new LitmusFile(path, null, new Content.Refused(String.valueOf(e.getMessage())), true);
    }
  }

  static LitmusFile parse(Path path, String text) {
    Syntax syntax = new Syntax(text);
    MatchResult result =
        syntax.comments().stream()
            .flatMap(comment -> RESULT.matcher(comment).results())
            .findFirst()
            .orElse(null);
    if (ASSEMBLY.matcher(text).find()) {
      return new LitmusFile(path, result, new Content.Refused("it is not written in C"));
    }
    try {
      return new LitmusFile(path, result, Translator.translate(syntax.parse()));
    } catch (Unsupported e) {
      return new LitmusFile(path, result, new Content.Refused(e.reason()));
    } catch (Malformed e) {
      throw OzzException.badInput(path + ":" + e.getMessage() + ". Correct the test.", e);
    }
  }

  private static List<Path> testsUnder(Path folder) {
    // The dot follows a folder that is itself a link.
    try (Stream<Path> walk = Files.walk(folder.resolve("."))) {
      List<Path> tests =
          walk.filter(path -> path.toString().endsWith(".litmus") && !Files.isDirectory(path))
              .map(path -> folder.resolve(folder.resolve(".").relativize(path)))
              .sorted()
              .toList();
      if (tests.isEmpty()) {
        throw OzzException.badInput("there is no .litmus file in " + folder + ". Check the path.");
      }
      return tests;
    } catch (IOException | UncheckedIOException e) {
      throw OzzException.badInput(
          "cannot list " + folder + ": " + e.getMessage() + ". Make it readable.", e);
    }
  }

  public Path path() {
    return path;
  }

  /** The word after {@code Result:}, such as {@code Never}. */
  public Optional<String> expected() {
    return Optional.ofNullable(result).map(match -> match.group(1));
  }

  /** Whether the result is flagged {@code DATARACE}, so that the LKMM promises nothing. */
  public boolean hasDataRace() {
    return result != null && result.group(2) != null;
  }

  /** Why a file that was found under a folder could not be read, if that is so. */
  public Optional<String> fault() {
    return malformed && content instanceof Content.Refused refused
        ? Optional.of(refused.reason())
        : Optional.empty();
  }

  Content content() {
    return content;
  }
}
