package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import dev.ozz.syzlang.SourceText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Splits a file into mails and decodes them, as {@code git am} does. */
final class Mailbox {
  private static final int MAX_BYTES = 64 << 20;
  private static final int MAX_MAILS = 1000;
  private static final String FIRST_LINE = "From ozz Thu Jan  1 00:00:00 1970\n";

  /** A carriage return on such a line cannot be part of a patched file. */
  private static final Pattern SAVED_WITH_CR =
      Pattern.compile(
          "(?dm)^(?:diff --git |\\+\\+\\+ |@@ -|Subject: )[^\\r\\n]*+\\r|\\r(?:@@ -|Subject: )");

  private static final Pattern ANSWERS = Pattern.compile("(?im)^(?:In-Reply-To|References):");

  private Mailbox() {}

  /** The file's text, unpacked, without what an editor or a terminal has added. */
  static String text(Path file) {
    String text = SourceText.unmarked(unpacked(file));
    if (SAVED_WITH_CR.matcher(text).find()) {
      text = text.replace("\r\n", "\n").replace('\r', '\n');
    }
    if (text.lines().allMatch(line -> line.isEmpty() || line.endsWith(" "))) {
      text = text.replace(" \n", "\n");
    }
    return text.endsWith("\n") ? text : text + "\n";
  }

  private static byte[] unpacked(Path file) {
    byte[] bytes = UserFiles.bytes(file, "patch", MAX_BYTES);
    if (!GzipCompressorInputStream.matches(bytes, bytes.length)) {
      return bytes;
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      byte[] content = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw new IOException("it is over the limit of " + MAX_BYTES + " bytes");
      }
      return content;
    } catch (IOException e) {
      throw OzzException.badInput(
          "cannot unpack the patch %s: %s. Check the file.".formatted(file, e.getMessage()), e);
    }
  }

  static List<Mail> split(String name, String text, Cache cache) {
    try (Cache.Workspace scratch = cache.scratch()) {
      Path mails = Files.createDirectory(scratch.dir().resolve("mails"));
      // Without a first separator, git would take all the mails for one.
      Files.writeString(
          scratch.dir().resolve("mbox"), FIRST_LINE + text.stripLeading(), ISO_8859_1);
      run(name, Git.in(scratch.dir(), "mailsplit", "--keep-cr", "-d9", "-omails", "mbox"));
      List<Path> files =
          FileTrees.children(mails).stream()
              .filter(file -> file.toFile().length() > FIRST_LINE.length())
              .toList();
      if (files.size() > MAX_MAILS) {
        throw OzzException.badInput(
            "%s has over %d mails. Save only the thread that you want.".formatted(name, MAX_MAILS));
      }
      List<Mail> result = new ArrayList<>();
      for (Path file : files) {
        result.add(decode(name, file, files.size() > 1, scratch.dir()));
      }
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Mail decode(String name, Path file, boolean oneOfMany, Path scratch)
      throws IOException {
    List<String> info =
        run(name, Git.in(scratch, "mailinfo", "-k", "-n", "message", "diff").input(file));
    String subject = field(info, "Subject: ");
    String mail = Files.readString(file, ISO_8859_1);
    String diff = Files.readString(scratch.resolve("diff"), ISO_8859_1);
    return new Mail(
        oneOfMany ? name + " (" + subject + ")" : name,
        field(info, "Email: "),
        subject,
        ANSWERS.matcher(mail.substring(0, Math.max(0, mail.indexOf("\n\n")))).find(),
        Patch.isIn(diff) || Patch.isIn(Files.readString(scratch.resolve("message"), ISO_8859_1))
            ? diff.endsWith("\n") ? diff : diff + "\n"
            : "");
  }

  private static String field(List<String> info, String label) {
    return info.stream()
        .filter(line -> line.startsWith(label))
        .map(line -> line.substring(label.length()))
        .collect(Collectors.joining(" "));
  }

  private static List<String> run(String name, Command git) {
    Command.Result result = git.run();
    if (!result.ok()) {
      throw OzzException.badInput(
          "cannot decode the mail %s: %s. Save it again."
              .formatted(name, String.join(" ", result.tail())));
    }
    return result.tail();
  }
}
