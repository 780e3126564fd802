package dev.ozz.core.fix;

import dev.ozz.core.base.Text;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.report.Diagram;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.WordUtils;

/** Says why a patch is needed, as a kernel's commit message would. */
final class CommitMessage {
  private static final int WIDTH = 72;

  /** Files whose names say less than that of their folder. */
  private static final Pattern NAMED_BY_FOLDER =
      Pattern.compile(
          "(?:net/(?!core/)|.*/)([^/]+)/(?:main|core|init|file|inode|super|util|dev)\\.[ch]|net/(?!core/)([^/]+)/.*");

  private CommitMessage() {}

  static String of(Finding finding, MissingBarrier missing, Proposal proposal) {
    Site.Frame place = missing.barrier();
    List<String> parts = new ArrayList<>();
    parts.add(
        "%s: add missing barrier%s in %s()"
            .formatted(
                subsystemOf(place.file()),
                proposal.barriers().size() > 1 ? "s" : "",
                place.function()));
    parts.add(
        wrapped(
            "Nothing in %s() keeps %s, so another CPU can see them the other way round:"
                .formatted(place.function(), accessesOf(missing.kind()))));
    Diagram.of(finding).ifPresent(diagram -> parts.add(diagram.indent(1).stripTrailing()));
    parts.add(
        finding
            .whatWentWrong()
            .map(what -> wrapped("The result is: %s. %s".formatted(finding.title(), what)))
            .orElse("The kernel then reports:\n\n  " + Text.line(finding.title())));
    parts.add(wrapped("Use %s.".formatted(String.join(" and ", proposal.barriers()))));
    parts.add(
        wrapped(
            "Found by ozz on Linux %s, with the reordering emulated. On hardware, %s"
                .formatted(
                    finding.kernel().version(),
                    finding.hardware().orElseThrow().replaceFirst("^Even", "even"))));
    // A reader has never heard of recorded calls. Both endings are as wide, so the columns stay.
    return Text.clean(String.join("\n\n", parts)).replaceAll("(?<=\\w)\\$c\\b", "()") + "\n";
  }

  private static String accessesOf(ReorderKind kind) {
    return switch (kind) {
      case STORE_STORE -> "two of its stores in order";
      case LOAD_LOAD -> "two of its loads in order";
      case STORE_LOAD -> "a store and a later load in order";
      case LOAD_STORE -> "a load and a later store in order";
    };
  }

  private static String subsystemOf(String file) {
    Matcher byFolder = NAMED_BY_FOLDER.matcher(file);
    if (byFolder.matches()) {
      return Objects.requireNonNullElse(byFolder.group(1), byFolder.group(2));
    }
    return file.replaceFirst(".*/", "").replaceFirst("\\.[ch]$", "");
  }

  private static String wrapped(String text) {
    return WordUtils.wrap(Text.line(text).strip(), WIDTH, "\n", false);
  }
}
