package dev.ozz.core.report;

import dev.ozz.core.base.Text;
import dev.ozz.core.crash.Excerpt;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A finding as plain text. */
public final class TextReport {
  private static final Pattern SHELL_SAFE = Pattern.compile("[\\w@%+=:,./-]+");

  private static final int VALUE_COLUMN = 12;

  private TextReport() {}

  /** A few lines, for a list. */
  public static String summary(Finding finding, Path dir) {
    return Text.clean(heading(finding) + field("Folder", dir.toString()));
  }

  /** The summary with the diagram, for the end of a run. */
  public static String outline(Finding finding, Path dir) {
    return summary(finding, dir)
        + Text.clean(Diagram.of(finding).map(text -> "\n" + text).orElse(""));
  }

  public static String full(FullFinding full, Path dir) {
    Finding finding = full.finding();
    List<String> parts = new ArrayList<>(List.of(heading(finding), explanation(finding)));
    Diagram.of(finding).ifPresent(parts::add);
    parts.add("Program:\n\n" + full.program().indent(2));
    if (finding.silent() == null) {
      parts.add("Console (console.log has all of it):\n\n" + Excerpt.of(full.console()).indent(2));
    }
    parts.add("To replay it:\n\n  " + replayCommand(dir) + "\n");
    if (finding.reordering() != null && !finding.weakened()) {
      parts.add("To write and test a patch:\n\n  ozz fix " + quoted(dir.toString()) + "\n");
    }
    return Text.clean(String.join("\n", parts));
  }

  public static String replayCommand(Path dir) {
    return "ozz reproduce " + quoted(dir.toString());
  }

  private static String heading(Finding finding) {
    StringBuilder out = new StringBuilder(finding.title()).append('\n');
    finding.otherTitles().forEach(title -> out.append(field("Also", title)));
    finding
        .whatWentWrong()
        .ifPresent(lines -> out.append(field("Symptom", lines.indent(VALUE_COLUMN).strip())));
    if (finding.threadNames().stream().anyMatch(ThreadName::deferred)) {
      finding.threadNames().forEach(thread -> out.append(field("Thread", thread.describe())));
    }
    MissingBarrier missing = finding.reordering();
    Finding.Replays replays = finding.replays();
    out.append(
        field(
            "Verdict",
            "%s%s; seen in %d of %d replays"
                .formatted(
                    finding.verdict(),
                    missing == null ? "" : " (" + missing.kind() + ")",
                    replays.hits(),
                    replays.runs())));
    if (missing != null) {
      out.append(field("Missing", missing.describe()));
      MissingBarrier partner = missing.partner();
      if (partner != null) {
        out.append(field("Partner", partner.describe()));
      }
    }
    finding.hardware().ifPresent(sentence -> out.append(field("Hardware", sentence)));
    KernelRecipe kernel = finding.kernel();
    out.append(field("Kernel", "Linux %s, %s preset".formatted(kernel.version(), kernel.preset())));
    Blame blame = finding.blame();
    kernel
        .changes()
        .forEach(change -> out.append(field(labelOf(change, blame), change.toString())));
    if (blame != null) {
      out.append(field("Blame", blame.describe()));
    }
    return out.toString();
  }

  /** Only a change that was checked, and is to blame, is said to have weakened the kernel. */
  private static String labelOf(KernelChange change, @Nullable Blame blame) {
    if (!change.weakens()) {
      return "Patched";
    }
    return blame != null && blame.fallsOn(change) ? "Weakened" : "Changed";
  }

  /** What the verdict means, and the evidence for it. */
  public static String explanation(Finding finding) {
    return switch (finding.verdict()) {
      case SEQUENTIAL ->
          "The program crashes when its calls run in order. No barrier is at fault.\n";
      case RACE ->
          "Two threads crash when interleaved, with nothing reordered. This is a race\nthat no barrier can fix.\n";
      case FLAKY -> "The crash did not come back reliably, so its cause is not known.\n";
      case REORDERING -> evidence(finding) + advice(finding) + caveat(finding);
    };
  }

  private static String caveat(Finding finding) {
    return finding.harm() == Harm.DOUBTFUL
        ? "The result is unusual, but may do no harm. It fails a gate only if a patch\nbrought it.\n"
        : "";
  }

  private static String evidence(Finding finding) {
    Finding.Replays replays = finding.replays();
    SilentBug silent = finding.silent();
    String tried =
        "The %s needs the reordering below: %d in-order schedules did not cause it.\n"
            .formatted(silent == null ? "crash" : silent.symptom().noun(), replays.controls());
    return replays.controlsSkipped() == 0
        ? tried
        : tried
            + "Another %d were over the limit, and not tried.\n"
                .formatted(replays.controlsSkipped());
  }

  private static String advice(Finding finding) {
    MissingBarrier missing = finding.reordering();
    if (missing == null || missing.fix() == null) {
      return "No barrier that ozz tried at that line stopped it.\n";
    }
    String held = "With %s put in at run time, ".formatted(missing.fix());
    MissingBarrier partner = missing.partner();
    if (partner == null) {
      return held + "no hint of this pair causes it.\n";
    }
    if (Boolean.TRUE.equals(partner.inferred())) {
      return held
          + "no hint of this pair causes it. But nothing\norders the other thread, so the memory model asks for the partner above too.\n";
    }
    return held
        + "this test passes, but another hint still\ncauses it: the partner above is needed too. "
        + (missing.fixIsComplete() ? "With both, none does.\n" : "Even both do not stop it.\n");
  }

  private static String field(String name, String value) {
    return "  %-9s %s\n".formatted(name + ":", value);
  }

  private static String quoted(String word) {
    return SHELL_SAFE.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
