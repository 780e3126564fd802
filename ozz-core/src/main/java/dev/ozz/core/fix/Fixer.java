package dev.ozz.core.fix;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.patch.SourceOutline;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.reproduce.Replay;
import dev.ozz.core.reproduce.ReplayKernel;
import dev.ozz.core.reproduce.Reproduction;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.Site;
import dev.ozz.core.source.PatchMail;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a patch for a finding, builds it, and searches for the finding again. */
public final class Fixer {
  private static final String PATCH = "fix.patch";

  private final FindingFolder folder;
  private final Finding finding;
  private final TargetOpener opener;
  private final KernelSpec given;
  private final Workdir workdir;
  private final Progress progress;

  /**
   * What came of it.
   *
   * @param patch null if no edit is safe
   * @param reason why there is no patch, or why it is not verified
   * @param others the other findings of the patched kernel
   */
  public record Result(
      @Nullable Path patch,
      boolean verified,
      List<String> barriers,
      @Nullable String reason,
      long tests,
      List<FindingFolder> others) {
    static Result none(String reason) {
      return new Result(null, false, List.of(), reason, 0, List.of());
    }
  }

  /** {@code given} may say where the finding's source and modules are now. */
  public Fixer(FindingFolder folder, TargetOpener opener, KernelSpec given, Workdir workdir) {
    this.folder = folder;
    this.finding = folder.read().finding();
    this.opener = opener;
    this.given = given;
    this.workdir = workdir;
    this.progress = opener.progress();
  }

  public Result run() {
    MissingBarrier missing = finding.reordering();
    if (missing == null) {
      return Result.none(
          "its verdict is %s, so no barrier is missing".formatted(finding.verdict()));
    }
    List<Side> sides = Side.of(finding, missing);
    if (sides.stream().anyMatch(side -> side.missing().fix() == null)) {
      return Result.none(
          "no barrier that ozz tried at %s:%d stopped the failure"
              .formatted(missing.barrier().file(), missing.barrier().line()));
    }
    KernelPlan plan = new ReplayKernel(finding.kernel(), given, List.of()).unpatched(opener);
    Map<String, CFile> files = new HashMap<>();
    Function<String, CFile> source =
        name ->
            files.computeIfAbsent(name, unused -> new CFile(plan.bytes(name).orElse(new byte[0])));
    Optional<String> obstacle =
        sides.stream()
            .flatMap(side -> obstacleTo(side.missing().barrier(), plan, source).stream())
            .findFirst();
    if (obstacle.isPresent()) {
      return Result.none(obstacle.get());
    }
    List<Proposal> proposals = Proposal.of(sides, source);
    if (proposals.isEmpty()) {
      return Result.none(
          "ozz cannot add %s without changing what the code does; edit it by hand"
              .formatted(missing.describe()));
    }
    String patched = missing.barrier().file();
    PatchMail mail =
        new PatchMail(opener.cache(), plan.folderOf(patched), plan.isOfModule(patched));
    return tryEach(
        proposals,
        sides,
        proposal ->
            mail.write(
                CommitMessage.of(finding, missing, proposal),
                file -> plan.bytes(file).orElseThrow(),
                proposal.files()));
  }

  private Optional<String> obstacleTo(
      Site.Frame place, KernelPlan plan, Function<String, CFile> source) {
    List<String> text = plan.source().lines(place.file()).orElse(List.of());
    if (text.isEmpty()
        || !finding.diagram().stream().allMatch(row -> row.agreesWith(place.file(), text))) {
      return Optional.of(
          place.file()
              + " has changed since the finding was made; run `ozz reproduce` on its program again");
    }
    CFile file = source.apply(place.file());
    List<SourceOutline.Statement> function =
        file.accessAt(place.line()).map(file::functionOf).orElse(List.of());
    boolean dropped =
        DroppedBarriers.parse(finding.kernel().dropBarrier())
            .includeAnyIn(
                place,
                line ->
                    function.stream().anyMatch(one -> one.first() <= line && line <= one.last()));
    return dropped
        ? Optional.of(
            "%s() has its barrier in the source, and only --drop-barrier took it away"
                .formatted(place.function()))
        : Optional.empty();
  }

  /** Keeps the first patch that holds, or else the first that compiles. */
  private Result tryEach(
      List<Proposal> proposals, List<Side> sides, Function<Proposal, byte[]> mailOf) {
    Result best = Result.none("no edit that ozz tried compiles; edit it by hand");
    byte[] kept = null;
    for (Proposal proposal : proposals) {
      progress.note("Trying " + Text.line(String.join(" and ", proposal.barriers())));
      byte[] mail = mailOf.apply(proposal);
      Result result = test(mail, proposal, sides).orElse(null);
      if (result != null && (kept == null || result.verified())) {
        best = result;
        kept = mail;
      }
      if (best.verified()) {
        break;
      }
    }
    if (kept != null) {
      save(kept);
    }
    return best;
  }

  /** Empty if the patch does not compile. */
  private Optional<Result> test(byte[] mail, Proposal proposal, List<Side> sides) {
    try (Cache.Workspace scratch = opener.cache().scratch()) {
      Path draft = scratch.dir().resolve(PATCH);
      AtomicFiles.write(draft, mail);
      Target patched;
      try {
        patched =
            new ReplayKernel(
                    finding.kernel(),
                    given.withPatches(List.of(), List.of(draft.toString())),
                    List.of())
                .open(opener, true, false, List.of());
      } catch (OzzException e) {
        if (e.kind() != OzzException.Kind.BAD_INPUT) {
          throw e;
        }
        progress.note(Text.clean(String.valueOf(e.getMessage())));
        return Optional.empty();
      }
      Reproduction again = search(patched);
      List<FindingFolder> others =
          again.findings().stream().filter(one -> !one.equals(folder)).toList();
      Optional<String> doubt = doubtAbout(again, others, sides);
      return Optional.of(
          new Result(
              folder.dir().resolve(PATCH),
              doubt.isEmpty(),
              proposal.barriers(),
              doubt.orElse(null),
              again.tests(),
              others));
    }
  }

  private Reproduction search(Target patched) {
    TriageQueue triage = new TriageQueue(patched, workdir, TriageQueue.Options.DEFAULT, progress);
    try (JobRunner runner =
        new JobRunner(patched.guests().startExact(), patched.sites(), () -> false)) {
      return new Replay(folder, runner, patched.sites(), triage)
          .runJudgingOtherPairs(TriageQueue.DEFAULT_RUNS);
    }
  }

  private Optional<String> doubtAbout(
      Reproduction again, List<FindingFolder> others, List<Side> sides) {
    return switch (again.outcome()) {
      case REPRODUCED -> Optional.of("the failure is still there");
      case NOT_REACHED, TIMED_OUT -> Optional.of("the patched code was not tested");
      case NOT_REPRODUCED, OTHER_CRASH ->
          others.isEmpty() && !again.otherCrashes().isEmpty()
              ? Optional.of("the program now fails with " + again.otherCrashes().get(0))
              : others.stream()
                  .map(FindingFolder::readFinding)
                  .filter(other -> !isUnrelated(other, sides))
                  .map(other -> "the program now fails with " + other.title())
                  .findFirst();
    };
  }

  /** A bug that was there without the patch, and is not the rest of the finding's own. */
  private boolean isUnrelated(Finding other, List<Side> sides) {
    Blame blame = other.blame();
    if (blame == null
        || blame.status() == Blame.Status.UNKNOWN
        || blame.changes().stream()
            .anyMatch(change -> blame.fallsOn(change) && change.value().endsWith(PATCH))) {
      return false;
    }
    Set<String> patched =
        sides.stream().map(side -> side.missing().barrier().function()).collect(Collectors.toSet());
    MissingBarrier missing = other.reordering();
    boolean failsAlike = !Collections.disjoint(other.titles(), finding.titles());
    if (missing == null) {
      return !failsAlike;
    }
    // With half of a fix in, the same failure comes from the other side of the same accesses.
    boolean meetsPatch =
        other.diagram().stream()
            .flatMap(row -> Stream.ofNullable(row.place()))
            .anyMatch(place -> patched.contains(place.function()));
    return !patched.contains(missing.barrier().function()) && !(failsAlike && meetsPatch);
  }

  /** A patch that is there already may be the user's own work. */
  private void save(byte[] mail) {
    Path file = folder.dir().resolve(PATCH);
    try {
      if (Files.exists(file)) {
        Path aside = file;
        for (int number = 1; Files.exists(aside); number++) {
          aside = file.resolveSibling(PATCH + "." + number);
        }
        progress.note("The earlier patch is now " + Text.line(Files.move(file, aside).toString()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    AtomicFiles.write(file, mail);
  }
}
