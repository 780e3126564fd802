package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads what a patch flag names: a patch, an mbox, a folder, a quilt series, a commit or a range.
 */
record PatchReader(Path tree, Cache cache, Progress progress) {
  static final String SERIES = "series";

  private static final int MAX_COMMITS = 1000;
  private static final int MAX_SERIES_BYTES = 1 << 20;
  private static final Pattern PATCH_FILE =
      Pattern.compile("(?i).*\\.(patch|diff|mbo?x|eml)(\\.gz)?");

  /** The patches in the order to apply them. */
  List<Patch> read(String argument) {
    Path path = Path.of(argument);
    List<Patch> series;
    if (Files.isDirectory(path)) {
      series = isQuiltSeries(path.resolve(SERIES)) ? quilt(path) : folder(path);
    } else {
      series = Files.exists(path) ? fromMails(path, List.of(path), false) : commits(argument);
    }
    if (series.isEmpty()) {
      throw OzzException.badInput(
          "%s holds no patch. Give a unified diff, an mbox, a folder of *.patch files, or commits."
              .formatted(argument));
    }
    return series;
  }

  static boolean isQuiltSeries(Path file) {
    return file.endsWith(SERIES) && Files.isRegularFile(file) && !Patch.isIn(Mailbox.text(file));
  }

  /** A line names a patch, and may go on with options and a comment. */
  private List<Patch> quilt(Path folder) {
    List<Patch> series = new ArrayList<>();
    for (String line :
        UserFiles.read(folder.resolve(SERIES), "series", MAX_SERIES_BYTES).lines().toList()) {
      List<String> words = List.of(line.replaceFirst("(^|\\s)#.*", "").strip().split("\\s+", -1));
      if (!words.get(0).isEmpty()) {
        Path file = folder.resolve(words.get(0));
        List<Patch> patches = fromMails(file, List.of(file), false);
        if (patches.isEmpty()) {
          progress.note("warning: left out " + file + ": it holds no diff");
        }
        series.addAll(words.contains("-R") ? Patch.reversed(patches) : patches);
      }
    }
    return series;
  }

  private List<Patch> folder(Path folder) {
    List<Path> maildir =
        Stream.of("cur", "new")
            .flatMap(part -> FileTrees.children(folder.resolve(part)).stream())
            .toList();
    if (!maildir.isEmpty()) {
      return fromMails(folder, maildir, false);
    }
    Map<Boolean, List<Path>> named =
        FileTrees.children(folder).stream()
            .filter(Files::isRegularFile)
            .collect(
                Collectors.partitioningBy(file -> PATCH_FILE.matcher(file.toString()).matches()));
    named
        .getOrDefault(false, List.of())
        .forEach(
            file ->
                progress.note("warning: left out " + file + ": its name is not that of a patch"));
    return fromMails(folder, named.getOrDefault(true, List.of()), true);
  }

  private List<Patch> fromMails(Path argument, List<Path> files, boolean ordered) {
    List<Mail> mails = new ArrayList<>();
    files.forEach(file -> mails.addAll(Mailbox.split(file.toString(), Mailbox.text(file), cache)));
    return new MailThread(argument.toString(), progress)
        .patches(mails, ordered && files.size() > 1).stream()
            .map(mail -> new Patch(mail.name(), mail.diff(), false))
            .toList();
  }

  private List<Patch> commits(String revisions) {
    if (!Files.exists(tree.resolve(".git"))) {
      throw OzzException.badInput(
          "cannot find the patch %s: no such file. To name a commit, give a git tree as --source."
              .formatted(revisions));
    }
    List<String> commits = new ArrayList<>();
    Command.Result listed =
        git(
                "rev-list",
                "--reverse",
                "--topo-order",
                revisions.contains("..") ? "--no-merges" : "--no-walk",
                "--max-count=" + (revisions.contains("..") ? MAX_COMMITS + 1 : 1),
                "--end-of-options",
                revisions,
                "--")
            .onLine(commits::add)
            .run();
    if (!listed.ok()) {
      throw OzzException.badInput(
          "%s is neither a file nor a commit or range of %s (%s). Check the name."
              .formatted(revisions, tree, String.join(" ", listed.tail())));
    }
    commits.removeIf(line -> !line.matches("\\p{XDigit}{40,}"));
    if (commits.size() > MAX_COMMITS) {
      throw OzzException.badInput(
          "%s has over %d commits. Check out the tree that you want, and give it as --source."
              .formatted(revisions, MAX_COMMITS));
    }
    return commits.stream()
        .map(commit -> new Patch("commit " + commit.substring(0, 12), diffOf(commit), false))
        .filter(patch -> Patch.isIn(patch.diff()))
        .toList();
  }

  /** Uses plumbing, whose output does not depend on the user's git settings. */
  private String diffOf(String commit) {
    return new String(
        git("diff-tree", "-p", "--binary", "--root", "--diff-merges=first-parent", commit)
            .outputBytes(),
        ISO_8859_1);
  }

  private Command git(String... arguments) {
    List<String> words = new ArrayList<>(List.of("git"));
    words.addAll(List.of(arguments));
    return Command.of(words).in(tree).env("GIT_OPTIONAL_LOCKS", "0");
  }
}
