package dev.ozz.core.barriers;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.programs.SeedLoader;
import dev.ozz.core.programs.Seeds;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The programs with which barriers are tested.
 *
 * @param calls what may be added to them
 */
public record BarrierCorpus(List<Program> programs, CallSelection calls) {
  /** The seeds, and the corpus of the work directory. */
  public static Seeds read(
      List<Path> seeds, Workdir workdir, CallSelection all, Progress progress) {
    List<Path> paths = new ArrayList<>(seeds);
    paths.addAll(workdir.corpus().files());
    Seeds given = SeedLoader.load("Corpus", paths, all, progress);
    if (given.parsed().isEmpty() && given.unrecorded().isEmpty()) {
      throw OzzException.badInput(
          "there is no program to run in %s or --seeds. Run `ozz fuzz` first, with the same"
                  .formatted(workdir.root())
              + " --workdir, --preset and --descriptions, or give --seeds.");
    }
    return given;
  }

  public static BarrierCorpus of(List<Seed> seeds, CallSelection all) {
    List<Program> programs = seeds.stream().map(Seed::program).distinct().toList();
    return new BarrierCorpus(programs, usedIn(programs, all));
  }

  /** The corpus shows that these work on its kernel, which saves probing for the others. */
  private static CallSelection usedIn(List<Program> corpus, CallSelection all) {
    Set<Syscall> used = new HashSet<>();
    corpus.forEach(program -> program.calls().forEach(call -> used.add(call.syscall())));
    Map<Syscall, String> unused =
        all.calls().stream()
            .filter(call -> !used.contains(call))
            .collect(Collectors.toMap(call -> call, call -> "the corpus does not use it"));
    try {
      return all.without(unused);
    } catch (SyzlangException e) {
      // Seeds may pass constants where the descriptions want resources.
      return all;
    }
  }
}
