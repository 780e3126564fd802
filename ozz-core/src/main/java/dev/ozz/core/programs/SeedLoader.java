package dev.ozz.core.programs;

import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import dev.ozz.core.recording.CProgram;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.corpus.CorpusDb;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads seeds, repairs those written for older descriptions, and names those it must skip. */
public final class SeedLoader {
  private static final int MAX_NAMED = 10;

  private final CallSelection selection;
  private final ProgramParser parser;
  private final Progress progress;
  private final List<Seed> seeds = new ArrayList<>();
  private final List<Path> unrecorded = new ArrayList<>();
  private int repaired;
  private int skipped;

  private SeedLoader(CallSelection selection, Progress progress) {
    this.selection = selection;
    this.parser = new ProgramParser(selection.descriptions(), ProgramParser.Mode.LENIENT);
    this.progress = progress;
  }

  /**
   * Loads programs, folders of them and {@code corpus.db} files. None of them is written to.
   *
   * @param what names them in the summary
   */
  public static Seeds load(
      String what, List<Path> paths, CallSelection selection, Progress progress) {
    SeedLoader loader = new SeedLoader(selection, progress);
    paths.forEach(loader::addPath);
    return new Seeds(loader.finish(what, paths), loader.unrecorded);
  }

  /** Loads files that ozz wrote, and that another process may take away at any moment. */
  public static List<Seed> loadSaved(
      String what,
      List<Path> files,
      CallSelection selection,
      Progress progress,
      Consumer<Path> onSkipped) {
    SeedLoader loader = new SeedLoader(selection, progress);
    for (Path file : files) {
      int skipped = loader.skipped;
      loader.addFile(file);
      if (loader.skipped > skipped) {
        onSkipped.accept(file);
      }
    }
    return loader.finish(what, files);
  }

  private List<Seed> finish(String what, List<Path> paths) {
    if (!paths.isEmpty()) {
      progress.note(
          "%s: %d loaded, %d of them repaired; %d skipped%s"
              .formatted(
                  what,
                  seeds.size(),
                  repaired,
                  skipped,
                  unrecorded.isEmpty() ? "" : "; " + unrecorded.size() + " to record"));
    }
    return List.copyOf(seeds);
  }

  private void addPath(Path path) {
    if (!Files.exists(path)) {
      throw OzzException.badInput(
          path + " does not exist. Give --seeds a program, a folder of them, or a corpus.db.");
    }
    if (!Files.isDirectory(path)) {
      addFile(path);
      return;
    }
    try (Stream<Path> tree = Files.walk(path.resolve("."))) {
      tree.filter(Files::isRegularFile).map(Path::normalize).sorted().forEach(this::addFile);
    } catch (IOException | UncheckedIOException e) {
      throw OzzException.badInput("cannot read all of " + path + ". Check its permissions.", e);
    }
  }

  private void addFile(Path file) {
    try {
      if (CProgram.isOne(file)) {
        unrecorded.add(file);
      } else if (CorpusDb.isCorpusDb(file)) {
        addDatabase(file);
      } else {
        add(file.toString(), () -> parser.parse(file));
      }
    } catch (IOException e) {
      skip(file + ": cannot be read");
    } catch (SyzlangException e) {
      skip(String.valueOf(e.getMessage()));
    }
  }

  private void addDatabase(Path file) throws IOException {
    CorpusDb.Contents contents = CorpusDb.read(file);
    if (contents.truncated()) {
      progress.note(
          "warning: %s ends in the middle of a record; using the %d whole ones"
              .formatted(file, contents.entries().size()));
    }
    for (CorpusDb.Entry entry : contents.entries()) {
      String name = file + ":" + entry.key();
      add(name, () -> parser.parse(name, entry.text()));
    }
  }

  private void add(String name, Supplier<ParsedProgram> parse) {
    try {
      ParsedProgram parsed = parse.get();
      Program program = parsed.program();
      Optional<String> why = whyNotRunnable(program);
      if (why.isPresent()) {
        skip(name + ": " + why.get());
        return;
      }
      // Canonical text leaves out trailing defaults, which the parser cannot tell from new fields.
      if (!parsed.repairs().isEmpty() && !name.endsWith(Hash.of(program.text()) + ".syz")) {
        repaired++;
      }
      seeds.add(new Seed(name, program));
    } catch (SyzlangException e) {
      skip(String.valueOf(e.getMessage()));
    }
  }

  private Optional<String> whyNotRunnable(Program program) {
    if (program.size() == 0) {
      return Optional.of("it has no calls");
    }
    return selection
        .whyNotRunnable(program)
        .or(
            () ->
                Job.fits(Lowering.lower(program))
                    ? Optional.empty()
                    : Optional.of("it is too large for the executor"));
  }

  private void skip(String why) {
    if (++skipped <= MAX_NAMED) {
      progress.note("skipped " + Text.line(why));
    }
  }
}
