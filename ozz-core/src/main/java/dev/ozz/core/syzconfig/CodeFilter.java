package dev.ozz.core.syzconfig;

import com.google.re2j.Pattern;
import dev.ozz.core.site.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The code that one of a config's filters names, by file or by function. */
final class CodeFilter implements Predicate<Site.Frame> {
  private final List<Pattern> files;
  private final List<Pattern> functions;
  private final Map<String, Boolean> knownFiles = new HashMap<>();
  private final Map<String, Boolean> knownFunctions = new HashMap<>();

  private CodeFilter(Keys filter) {
    files = filter.patterns("files");
    functions = filter.patterns("functions");
  }

  /** Empty for the whole kernel, which is what an area without a filter stands for. */
  static Optional<Predicate<Site.Frame>> of(Keys root, Keys experimental) {
    CodeFilter older = new CodeFilter(root.object("cover_filter"));
    List<CodeFilter> areas =
        experimental.objects("focus_areas").stream()
            .map(area -> new CodeFilter(area.object("filter")))
            .toList();
    List<CodeFilter> all = areas.isEmpty() ? List.of(older) : areas;
    return all.stream().anyMatch(area -> area.files.isEmpty() && area.functions.isEmpty())
        ? Optional.empty()
        : Optional.of(frame -> all.stream().anyMatch(area -> area.test(frame)));
  }

  static boolean anyFinds(List<Pattern> patterns, String text) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(text).find());
  }

  @Override
  public boolean test(Site.Frame frame) {
    return knownFiles.computeIfAbsent(frame.file(), file -> anyFinds(files, file))
        || knownFunctions.computeIfAbsent(frame.function(), name -> anyFinds(functions, name));
  }
}
