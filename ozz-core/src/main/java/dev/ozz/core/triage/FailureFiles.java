package dev.ozz.core.triage;

import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.workdir.SavedFailure;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps the failures of one kernel in a work directory until they have a verdict. */
final class FailureFiles {
  private final Workdir workdir;
  private final Target target;

  FailureFiles(Workdir workdir, Target target) {
    this.workdir = workdir;
    this.target = target;
  }

  /** Returns the file of its program. */
  Path add(Failure failure) {
    workdir.create();
    TestProgram program = failure.program();
    Scenario scenario = failure.scenario();
    SavedFailure saved =
        new SavedFailure(
            target.recipe().key(),
            failure.dropped(),
            failure.crash(),
            failure.silent(),
            failure.tests(),
            program.text(),
            program.callNames(),
            program.executable(),
            scenario == null ? null : SavedTest.of(scenario, target.sites()));
    return workdir.unjudged().add(saved, failure.cause());
  }

  void remove(Path file) {
    workdir.unjudged().remove(file);
  }

  /** The failures that earlier runs left on this kernel, by their files. */
  Map<Path, Failure> read(Supplier<Descriptions> descriptions) {
    Map<Path, Failure> failures = new LinkedHashMap<>();
    for (Path file : workdir.unjudged().programs().files()) {
      workdir
          .unjudged()
          .read(file)
          .filter(saved -> saved.kernel().equals(target.recipe().key()))
          .ifPresent(
              saved -> {
                TestProgram program = programOf(saved, descriptions.get());
                SavedTest test = saved.test();
                failures.put(
                    file,
                    new Failure(
                        saved.crash(),
                        program,
                        test == null ? null : test.scenarioOf(program),
                        saved.silent(),
                        saved.tests(),
                        saved.dropped()));
              });
    }
    return failures;
  }

  /** Without its descriptions a program still gets its verdict, but is not minimised. */
  private static TestProgram programOf(SavedFailure saved, Descriptions descriptions) {
    TestProgram compiled =
        new TestProgram.Compiled(saved.program(), saved.calls(), saved.executable());
    try {
      Program parsed =
          new ProgramParser(descriptions, ProgramParser.Mode.LENIENT)
              .parse("unjudged", saved.program())
              .program();
      return parsed.text().equals(saved.program())
          ? new TestProgram.Parsed(parsed, saved.executable())
          : compiled;
    } catch (SyzlangException e) {
      return compiled;
    }
  }
}
