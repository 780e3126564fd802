package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.net.QuotedPrintableCodec;

/** Reads what a patch flag names: a patch, an mbox, a folder of them, a commit or a range. */
record PatchReader(Path tree) {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_COMMITS = 1000;
  private static final Pattern MAIL_START = Pattern.compile("(?m)^(?=From \\S+ +\\w{3} \\w{3} )");
  private static final Pattern SUBJECT = Pattern.compile("(?m)^Subject: (.*)");
  private static final Pattern ENCODING =
      Pattern.compile("(?im)^Content-Transfer-Encoding: *(quoted-printable|base64)");
  private static final Pattern COVER_LETTER = Pattern.compile("\\[[^]]*\\b0+/\\d+].*");

  /** The patches in the order to apply them, without cover letters and replies. */
  List<Patch> read(String argument) {
    Path path = Path.of(argument);
    List<Patch> series = new ArrayList<>();
    if (Files.isDirectory(path)) {
      FileTrees.children(path).stream()
          .filter(file -> file.toString().matches("(?i).*\\.(patch|diff|mbo?x|eml)"))
          .forEach(file -> series.addAll(file(file)));
    } else {
      series.addAll(Files.exists(path) ? file(path) : commits(argument));
    }
    if (series.isEmpty()) {
      throw OzzException.badInput(
          "%s holds no patch. Give a unified diff, an mbox, a folder of *.patch files, or commits."
              .formatted(argument));
    }
    return series;
  }

  private List<Patch> file(Path file) {
    byte[] bytes = UserFiles.bytes(file, "patch", MAX_BYTES);
    // Only a byte order mark is trusted: without one, the bytes go to the tree as they are.
    boolean marked = bytes.length > 0 && (bytes[0] & 0xff) >= 0xef;
    return mails(file.toString(), marked ? Text.decode(bytes).getBytes(UTF_8) : bytes);
  }

  private List<Patch> mails(String name, byte[] bytes) {
    String text = new String(bytes, ISO_8859_1).replace("\r\n", "\n").replace('\r', '\n');
    // Text copied from a terminal or a web page may gain a space at the end of every line.
    if (text.lines().allMatch(line -> line.isEmpty() || line.endsWith(" "))) {
      text = text.replace(" \n", "\n");
    }
    List<String> mails = MAIL_START.splitAsStream(text).toList();
    List<Patch> patches = new ArrayList<>();
    for (String mail : mails) {
      Matcher found = SUBJECT.matcher(mail);
      String subject = found.find() ? found.group(1) : "";
      if (!COVER_LETTER.matcher(subject).matches()) {
        String title = mails.size() > 1 ? name + " (" + subject + ")" : name;
        List<FileDiff> diffs = DiffParser.parse(title, decoded(title, mail), this::inTree);
        if (!diffs.isEmpty()) {
          patches.add(new Patch(title, diffs));
        }
      }
    }
    return patches;
  }

  private boolean inTree(String path) {
    return SourceFolder.staysInside(path) && Files.exists(tree.resolve(path));
  }

  private static String decoded(String name, String mail) {
    int body = mail.indexOf("\n\n");
    Matcher encoding = ENCODING.matcher(mail.substring(0, Math.max(0, body)));
    if (!encoding.find()) {
      return mail;
    }
    try {
      String text = mail.substring(body);
      byte[] bytes =
          encoding.group(1).equalsIgnoreCase("base64")
              ? Base64.getMimeDecoder().decode(text)
              // The codec drops line ends that are not spelt out.
              : QuotedPrintableCodec.decodeQuotedPrintable(
                  text.replace("=\n", "").replace("\n", "=0A").getBytes(ISO_8859_1));
      return new String(bytes, ISO_8859_1);
    } catch (DecoderException | IllegalArgumentException e) {
      throw OzzException.badInput(
          "cannot decode the mail %s: %s. Save it again.".formatted(name, e.getMessage()), e);
    }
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
    // Plumbing, whose output does not depend on the user's git settings.
    return commits.stream()
        .flatMap(
            commit ->
                mails(
                    "commit " + commit.substring(0, 12),
                    git("diff-tree", "-p", "--root", "--diff-merges=first-parent", commit)
                        .outputBytes())
                    .stream())
        .toList();
  }

  private Command git(String... arguments) {
    List<String> words = new ArrayList<>(List.of("git"));
    words.addAll(List.of(arguments));
    return Command.of(words).in(tree).env("GIT_OPTIONAL_LOCKS", "0");
  }
}
