package dev.ozz.core.fuzz;

import dev.ozz.core.base.Deadline;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.journal.DamagedFiles;
import dev.ozz.core.patch.PatchScope;
import dev.ozz.core.programs.CallProbing;
import dev.ozz.core.programs.DescriptionSource;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.programs.SeedLoader;
import dev.ozz.core.programs.Seeds;
import dev.ozz.core.search.Focus;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.Patcher;
import dev.ozz.core.syzconfig.SyzConfig;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the user asks of a campaign, before any of it is checked.
 *
 * @param focusPatches patches whose lines are to be tested; the kernel's source must hold them
 * @param verbose whether to name every call that the kernel lacks
 */
public record CampaignRequest(
    KernelSpec kernel,
    DroppedBarriers barriers,
    SyzConfig config,
    DescriptionSource descriptions,
    List<String> enable,
    List<String> disable,
    List<Path> seeds,
    List<String> focus,
    List<String> focusPatches,
    long randomSeed,
    Optional<Duration> time,
    Set<CampaignSettings.Flag> flags,
    boolean verbose) {

  /** Checks all that can be checked first, then builds the kernel and fits the calls to it. */
  public Campaign prepare(TargetOpener opener, Workdir workdir, Deadline limit) {
    Progress progress = opener.progress();
    CallSelection calls = descriptions.select(enable, disable, config.calls(), kernel);
    Set<Syscall> frozen =
        SyzConfig.using(
            "no_mutate_syscalls",
            () -> DescriptionSource.matching(config.calls().noMutate(), calls.descriptions()));
    Seeds given = SeedLoader.load("Seeds", seeds, calls, progress);
    KernelPlan plan = limit.build(() -> opener.plan(kernel));
    Map<String, List<ChangedLines>> changes = limit.build(() -> changesIn(plan));
    List<String> asked = new ArrayList<>(focus);
    changes.values().stream()
        .flatMap(List::stream)
        .map(ChangedLines::file)
        .distinct()
        .forEach(asked::add);
    KernelPlan focused = limit.build(() -> plan.focusOn(asked));
    barriers.checkAgainst(focused.source());
    workdir.create();
    DamagedFiles.setAsideDamaged(workdir, progress);
    Target target = limit.build(() -> opener.open(focused, barriers));

    List<Seed> loaded = limit.build(() -> given.on(focused, opener, target));

    SiteTable sites = target.sites();
    List<String> paths = Stream.concat(asked.stream(), target.moduleFiles().stream()).toList();
    Focus narrowed =
        config
            .focus()
            .filter(named -> paths.isEmpty())
            .map(named -> Focus.where(named, sites))
            .orElseGet(() -> Focus.on(paths, sites));
    Set<CampaignSettings.Flag> all = new HashSet<>(flags);
    if (asked.isEmpty() && !paths.isEmpty()) {
      all.add(CampaignSettings.Flag.IMPLIED_FOCUS);
    }
    CallProbing probing = new CallProbing(progress, verbose);
    CallSelection usable =
        descriptions.areMadeFor(kernel)
            ? calls
            : limit.build(() -> probing.narrow(calls, target.guests(), workdir));
    CampaignSettings settings =
        new CampaignSettings(
            usable,
            probing.trim(loaded, usable),
            frozen,
            narrowed,
            PatchScope.of(changes, target.kernel(), sites),
            randomSeed,
            time,
            limit.left(),
            all);
    TriageQueue.Options judging =
        new TriageQueue.Options(
            TriageQueue.DEFAULT_RUNS,
            crash -> config.crashes().keeps(crash, sites),
            heldPatches(plan),
            true);
    return new Campaign(
        target, settings, workdir, new TriageQueue(target, workdir, judging, progress), progress);
  }

  private Map<String, List<ChangedLines>> changesIn(KernelPlan plan) {
    Map<String, List<ChangedLines>> changes = new LinkedHashMap<>();
    for (String patch : focusPatches) {
      List<ChangedLines> inC =
          plan.changesOf(patch).stream()
              .filter(lines -> lines.file().matches(".*\\.[ch]"))
              .toList();
      if (inC.isEmpty()) {
        throw OzzException.badInput(
            patch + " changes no C file, so there is nothing to focus on. Use --focus instead.");
      }
      changes.put(patch, inC);
    }
    return changes;
  }

  /** The patches under test that came with the tree, and not with {@code --apply}. */
  private List<String> heldPatches(KernelPlan plan) {
    Set<String> applied = kernel.apply().stream().map(plan::patchId).collect(Collectors.toSet());
    return focusPatches.stream()
        .filter(patch -> !applied.contains(plan.patchId(patch)))
        .map(Patcher::nameOf)
        .toList();
  }
}
