package dev.ozz.core.gate;

import dev.ozz.core.build.KernelModule;
import dev.ozz.core.fuzz.Campaign;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.triage.FindingIds;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.FindingFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Whether a run passes {@code --fail-on-finding}.
 *
 * @param barriers the missing barriers that the baseline lacks, each as it would list them
 * @param blame a sentence for each of those on whose fault it is
 * @param untested why the run has shown too little to pass
 * @param baselined the ids of the findings that the baseline lists
 * @param unusual the ids of the findings that are only unusual results, and so pass
 * @param evidence what was tested, in sentences
 */
public record Gate(
    boolean passed,
    List<String> barriers,
    List<String> blame,
    List<String> untested,
    List<String> baselined,
    List<String> unusual,
    List<String> evidence,
    List<Requirements.Line> lines,
    List<Requirements.Barrier> removedBarriers) {

  /** A finding, and every id under which a baseline may list it. */
  public record Found(Finding finding, Set<String> ids) {}

  /** Judges a campaign that has ended. {@code focus} are the paths that {@code --focus} gave. */
  public static Gate judge(Campaign campaign, List<String> focus, Baseline baseline) {
    FindingIds ids = new FindingIds(campaign.target().patches());
    Map<FindingFolder, Found> findings = new LinkedHashMap<>();
    for (TriageQueue.Result result : campaign.triage().results()) {
      findings.computeIfAbsent(
          result.folder(), folder -> new Found(folder.readFinding(), ids.allOf(result.finding())));
    }
    Map<String, List<String>> areas = new LinkedHashMap<>();
    focus.forEach(path -> areas.put(path, List.of(path)));
    campaign.target().kernel().modules().stream()
        .collect(
            Collectors.groupingBy(
                KernelModule::files,
                LinkedHashMap::new,
                Collectors.mapping(KernelModule::name, Collectors.joining(" and "))))
        .forEach((files, names) -> areas.put("the module " + names, files));
    Requirements requirements =
        new Requirements(campaign.evidence(), campaign.settings().patches(), areas);
    return judge(
        List.copyOf(findings.values()), baseline, requirements, campaign.triage().unjudged());
  }

  /** {@code unjudged} are the programs of failures that got no verdict. */
  static Gate judge(
      List<Found> findings, Baseline baseline, Requirements requirements, List<Path> unjudged) {
    List<String> barriers = new ArrayList<>();
    List<String> blame = new ArrayList<>();
    List<String> baselined = new ArrayList<>();
    List<String> unusual = new ArrayList<>();
    for (Found found : findings) {
      MissingBarrier missing = found.finding().reordering();
      if (baseline.lists(found.finding(), found.ids())) {
        baselined.add(found.finding().id());
      } else if (!found.finding().matters()) {
        unusual.add(found.finding().id());
      } else if (missing != null) {
        barriers.add(Baseline.entryFor(missing));
        blame.add(blameOf(found.finding()));
      }
    }
    List<String> untested = new ArrayList<>(requirements.unmet());
    for (Path program : unjudged) {
      untested.add(
          "A failure got no verdict before --deadline, and may be a missing barrier. Run the job again on this work directory, with a later deadline. Its program is "
              + program);
    }
    return new Gate(
        barriers.isEmpty() && untested.isEmpty(),
        barriers,
        blame,
        untested,
        baselined,
        unusual,
        requirements.met(),
        requirements.lines(),
        requirements.barriers());
  }

  /** For the end of the log. */
  public List<String> explain() {
    List<String> log = new ArrayList<>();
    evidence.forEach(fact -> log.add("Tested: " + fact));
    baselined.forEach(id -> log.add("Finding " + id + " is in the baseline."));
    unusual.forEach(
        id -> log.add("Finding " + id + " is only an unusual result, and no patch brought it."));
    for (int i = 0; i < barriers.size(); i++) {
      log.add("FAILED: a barrier is missing in " + barriers.get(i));
      log.add("  " + blame.get(i));
    }
    untested.forEach(why -> log.add("FAILED: " + why));
    if (passed) {
      log.add("PASSED: no new missing barrier was found.");
    }
    return log;
  }

  private static String blameOf(Finding finding) {
    Blame blame = finding.blame();
    String accept = "To accept it, list it in a --baseline.";
    if (blame == null) {
      return "It is in the source as it was given. " + accept;
    }
    return blame.status() == Blame.Status.PRE_EXISTING
        ? blame.describe() + " " + accept
        : blame.describe();
  }
}
