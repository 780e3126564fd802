package dev.ozz.core.triage;

import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What triage found out, before it is put into words.
 *
 * @param scenario null if the program is run in order
 * @param hits the crashes of the final replays
 */
record Diagnosis(
    Verdict verdict,
    TestProgram program,
    @Nullable Scenario scenario,
    FixFinder.@Nullable Fix fix,
    List<JobRunner.Hit> hits,
    Finding.Replays replays) {}
