package dev.ozz.core.qemu;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.Distribution;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Debian 12's source package, fetched on any Debian by an apt whose lists and state are private.
 */
final class DebianSource {
  private static final String SUITE = "bookworm";
  private static final Pattern VERSION =
      Pattern.compile("(?m)^Version: ((?:\\d+:)?" + Pattern.quote(QemuSource.SERIES) + "\\D\\S*)$");

  /** These hooks act on the system's own lists and caches. */
  private static final String NO_HOOKS =
      """
      #clear APT::Update::Pre-Invoke;
      #clear APT::Update::Post-Invoke;
      #clear APT::Update::Post-Invoke-Success;
      """;

  private DebianSource() {}

  /** False if this machine cannot get it. */
  static boolean unpackTo(Path target, Path log) throws IOException {
    if (!Distribution.ofHost().equals(Optional.of(Distribution.DEBIAN))
        || Tools.find("dpkg-source").isEmpty()) {
      return false;
    }
    // Only its owner may read this folder, which matters if a source's address holds a password.
    Path state = Files.createTempDirectory(target.resolveSibling("."), "apt");
    try {
      setUp(state);
      // A third party's repository may have no sources, and fail without harm.
      apt(state, log, "apt-get", "update").run();
      Optional<String> version = newestVersion(state, log);
      if (version.isEmpty()
          || !apt(state, log, "apt-get", "source", "--download-only", "qemu=" + version.get())
              .run()
              .ok()) {
        return false;
      }
      Command.of("dpkg-source", "--no-copy", "-x", description(state), target.toString())
          .log(log)
          .check("unpacking QEMU's source");
      return true;
    } finally {
      FileTrees.delete(state);
    }
  }

  private static void setUp(Path state) throws IOException {
    Files.createDirectories(state.resolve("lists/partial"));
    Files.createDirectories(state.resolve("cache/archives/partial"));
    Files.writeString(state.resolve("apt.conf"), NO_HOOKS);
    SourceLists.derive(
        configured("Dir::Etc::SourceList/f"),
        configured("Dir::Etc::SourceParts/d"),
        state.resolve("sources"),
        Distribution.releaseField("VERSION_CODENAME"),
        SUITE);
  }

  private static Path configured(String option) {
    String assignment = Command.of("apt-config", "shell", "path", option).output().strip();
    return Path.of(assignment.replaceAll("^path='|'$", ""));
  }

  private static Command apt(Path state, Path log, String program, String... arguments) {
    List<String> words = new ArrayList<>(List.of(program, "-q"));
    words.add("--config-file=" + state.resolve("apt.conf"));
    words.add("--option=Dir::Etc::SourceList=/dev/null");
    words.add("--option=Dir::Etc::SourceParts=" + state.resolve("sources"));
    words.add("--option=Dir::State::Lists=" + state.resolve("lists"));
    words.add("--option=Dir::Cache=" + state.resolve("cache"));
    words.addAll(List.of(arguments));
    return Command.of(words).in(state).log(log);
  }

  private static Optional<String> newestVersion(Path state, Path log) {
    StringBuilder records = new StringBuilder();
    apt(state, log, "apt-cache", "showsrc", "--only-source", "qemu")
        .onLine(line -> records.append(line).append('\n'))
        .run();
    return VERSION
        .matcher(records)
        .results()
        .map(match -> match.group(1))
        .reduce(DebianSource::newer);
  }

  private static String newer(String one, String other) {
    return Command.of("dpkg", "--compare-versions", one, "ge", other).run().ok() ? one : other;
  }

  private static String description(Path state) {
    return FileTrees.children(state).stream()
        .map(Path::toString)
        .filter(name -> name.endsWith(".dsc"))
        .findFirst()
        .orElseThrow();
  }
}
