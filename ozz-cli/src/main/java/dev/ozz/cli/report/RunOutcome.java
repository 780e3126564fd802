package dev.ozz.cli.report;

import java.util.List;

/**
 * What a report says of a run, beyond its findings.
 *
 * @param untested why the run has shown too little to pass
 * @param baselined the ids of findings that were known before
 * @param evidence what was tested
 */
public record RunOutcome(List<String> untested, List<String> baselined, List<String> evidence) {
  public static final RunOutcome NOTHING_TO_ADD = new RunOutcome(List.of(), List.of(), List.of());

  public static RunOutcome failed(String why) {
    return new RunOutcome(List.of(why), List.of(), List.of());
  }
}
