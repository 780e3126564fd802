package dev.ozz.cli.common;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.ozz.core.report.Architecture;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.KernelChange;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.TextReport;
import dev.ozz.core.report.ThreadName;
import dev.ozz.core.site.Site;
import dev.ozz.core.workdir.FindingFolder;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A finding as the commands print it with {@code --json}. */
public record FindingView(
    String id,
    String dir,
    String title,
    List<String> otherTitles,
    String verdict,
    String symptom,
    List<ThreadView> threads,
    long testsToTrigger,
    @Nullable String kind,
    Site.@Nullable Frame barrier,
    @Nullable String side,
    @Nullable String fix,
    Site.@Nullable Frame partner,
    List<String> architectures,
    List<String> kernelChanges,
    boolean weakened,
    @Nullable BlameView blame) {

  /** See {@link ThreadName}. */
  public record ThreadView(
      String kind,
      String name,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String causedBy) {
    public static ThreadView of(ThreadName thread) {
      return new ThreadView(thread.kind().toString(), thread.name(), thread.causedBy());
    }
  }

  /** {@code changes} are the flags that are to blame; if none is, those that were taken out. */
  public record BlameView(
      String status, List<String> changes, long tests, @Nullable String detail) {
    static BlameView of(Blame blame) {
      return new BlameView(
          blame.status().toString(),
          blame.changes().stream().map(KernelChange::toString).toList(),
          blame.tests(),
          blame.detail());
    }
  }

  public static List<FindingView> of(List<FindingFolder> folders) {
    return folders.stream().map(FindingView::of).toList();
  }

  public static FindingView of(FindingFolder folder) {
    Finding finding = folder.readFinding();
    MissingBarrier missing = finding.reordering();
    MissingBarrier partner = missing == null ? null : missing.partner();
    return new FindingView(
        finding.id(),
        folder.dir().toString(),
        finding.title(),
        finding.otherTitles(),
        finding.verdict().toString(),
        finding.symptom(),
        finding.threadNames().stream().map(ThreadView::of).toList(),
        finding.testsToTrigger(),
        missing == null ? null : missing.kind().toString(),
        missing == null ? null : missing.barrier(),
        missing == null ? null : missing.preposition(),
        missing == null ? null : missing.fix(),
        partner == null ? null : partner.barrier(),
        finding.ableArchitectures().stream().map(Architecture::toString).toList(),
        finding.kernel().changeFlags(),
        finding.weakened(),
        Optional.ofNullable(finding.blame()).map(BlameView::of).orElse(null));
  }

  /** For the end of a run, without {@code --json}. */
  public static void print(PrintWriter out, List<FindingFolder> folders) {
    for (FindingFolder folder : folders) {
      out.println(TextReport.outline(folder.readFinding(), folder.dir()));
    }
  }
}
