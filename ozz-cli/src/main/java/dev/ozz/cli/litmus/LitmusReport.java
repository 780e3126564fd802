package dev.ozz.cli.litmus;

import dev.ozz.core.base.Text;
import dev.ozz.core.litmus.LitmusFile;
import dev.ozz.core.litmus.LitmusResult;
import dev.ozz.core.litmus.LitmusResult.Explored;
import dev.ozz.core.litmus.LitmusResult.NotRun;
import dev.ozz.core.litmus.LitmusResult.Outcome;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The results of litmus tests, for people and for programs. */
final class LitmusReport {
  record Json(List<Test> tests, long violations) {}

  record Test(
      String file,
      @Nullable String expected,
      boolean dataRace,
      @Nullable Boolean observed,
      @Nullable String unsupported,
      List<Outcome> outcomes,
      int runs,
      boolean complete) {}

  private final List<LitmusResult> results;

  LitmusReport(List<LitmusResult> results) {
    this.results = results;
  }

  long violations() {
    return count(Explored::violates);
  }

  Json json() {
    return new Json(results.stream().map(LitmusReport::json).toList(), violations());
  }

  private static Test json(LitmusResult result) {
    String path = result.file().path().toString();
    String expected = result.file().expected().orElse(null);
    boolean races = result.file().hasDataRace();
    return result instanceof Explored ran
        ? new Test(
            path, expected, races, ran.observed(), null, ran.outcomes(), ran.runs(), ran.complete())
        : new Test(path, expected, races, null, ((NotRun) result).reason(), List.of(), 0, false);
  }

  void print(PrintWriter out) {
    for (LitmusResult result : results) {
      String path = Text.line(result.file().path().toString());
      if (result instanceof Explored ran) {
        out.println(path + ": " + verdict(ran));
        ran.outcomes().forEach(o -> out.println((o.satisfies() ? "  * " : "    ") + o.state()));
      } else if (result instanceof NotRun skipped) {
        out.println(path + ": unsupported: " + Text.line(skipped.reason()));
      }
    }
    long ran = count(result -> true);
    out.printf(
        "%nTests: %s run, %s unsupported, %s cut short. A * marks where `exists` holds.%n",
        ran, results.size() - ran, count(result -> !result.complete()));
    out.printf(
        "Sometimes: %s of %s seen. Never: %s of %s seen, data races aside.%n",
        count(result -> expects(result, "Sometimes") && result.observed()),
        count(result -> expects(result, "Sometimes")),
        violations(),
        count(result -> expects(result, "Never") && !result.file().hasDataRace()));
  }

  private static String verdict(Explored ran) {
    LitmusFile file = ran.file();
    String seen = ran.observed() ? "seen" : "not seen";
    return (ran.violates() ? "FORBIDDEN OUTCOME SEEN" : seen)
        + file.expected().map(word -> ", expected " + word).orElse("")
        + (file.hasDataRace() ? " with a data race" : "")
        + " ("
        + ran.runs()
        + (ran.complete() ? " runs)" : " runs, cut short: see --max-runs)")
        + (ran.outcomes().isEmpty() ? "; every run deadlocked or failed the filter" : "");
  }

  private static boolean expects(Explored result, String word) {
    return result.file().expected().orElse("").equals(word);
  }

  private long count(Predicate<Explored> wanted) {
    return results.stream().filter(r -> r instanceof Explored ran && wanted.test(ran)).count();
  }
}
