package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.fix.Fixer;
import dev.ozz.core.workdir.FindingFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ozz fix}. */
@Command(
    name = "fix",
    description = "Write a patch for a finding, build it, and test it.",
    footer =
        "%nThe patch is fix.patch in the finding's folder. Your source is not changed, and%n"
            + "nothing is sent. Exits 1 if no edit is safe, or if the patch does not hold.")
public final class FixCommand extends OzzCommand {
  @Mixin private KernelOptions kernel = new KernelOptions();
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();

  @Parameters(paramLabel = "FINDING", description = "A finding's folder.")
  private Path finding = Path.of("");

  private record Summary(
      @Nullable String patch,
      boolean verified,
      List<String> barriers,
      @Nullable String reason,
      long tests,
      List<FindingView> findings) {}

  @Override
  public Integer call() {
    KernelSpec given = kernel.spec();
    if (!given.apply().isEmpty()
        || !given.revert().isEmpty()
        || !kernel.barriers().names().isEmpty()) {
      throw OzzException.badInput(
          "`ozz fix` patches the finding's own kernel. Leave out --apply, --revert and --drop-barrier.");
    }
    FindingFolder folder = new FindingFolder(finding.toAbsolutePath().normalize());
    Fixer.Result result =
        new Fixer(folder, kernel.opener(cache(), progress()), given, workdirOption.open()).run();
    if (json()) {
      printJson(
          new Summary(
              Objects.toString(result.patch(), null),
              result.verified(),
              result.barriers(),
              result.reason(),
              result.tests(),
              FindingView.of(result.others())));
    } else {
      FindingView.print(out(), result.others());
      out().println(Text.clean(sentences(result)));
    }
    return result.verified() ? ExitCode.OK : ExitCode.NO;
  }

  private static String sentences(Fixer.Result result) {
    if (result.patch() == null) {
      return "No patch was written: %s.".formatted(result.reason());
    }
    String written =
        "Wrote %s, with %s.\n".formatted(result.patch(), String.join(" and ", result.barriers()));
    if (!result.verified()) {
      return written + "It is NOT verified: %s.".formatted(result.reason());
    }
    return written
        + "Verified: it compiles, and the failure did not come back in %d tests."
            .formatted(result.tests())
        + (result.others().isEmpty() ? "" : " The findings above were there without it.")
        + "\nRead it, apply it with `git am`, and add your own sign-off.";
  }
}
