package dev.ozz.core.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.source.SourceFolder;
import it.unimi.dsi.fastutil.HashCommon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.codec.net.QuotedPrintableCodec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Series that git makes from random commits must give the tree that {@code git am} gives. */
class GitAmPropertyTest extends TinyLinuxTestBase {
  private static final List<String> PROSE =
      List.of(
          "Grüße, naïve = odd.",
          "From here on, it works.",
          "Subject: not this one",
          "Content-Transfer-Encoding: base64",
          "    --- a/fs/pipe.c\n    +++ b/fs/pipe.c\n    @@ -1 +1 @@",
          "rename from old habits",
          "A list:\n- one\n+ two\n-- \nme",
          "---\nChanges since v1: none.");
  private static final List<String> LINES =
      List.of(
          "plain",
          "\ttabbed",
          "trailing ",
          "é = ü",
          "-- ",
          "",
          "From x Mon Jan  1 00:00:00 2024",
          "=3D".repeat(40));
  private static final List<String> OPTIONS =
      List.of(
          "--attach",
          "--inline",
          "--cover-letter",
          "-U12",
          "-M",
          "-C",
          "--no-renames",
          "--thread=deep",
          "-v3",
          "--no-stat",
          "--rfc",
          "--signature=-a");

  private final List<String> files = new ArrayList<>(List.of("fs/pipe.c", "fs/open.c"));
  private Random random;

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTreeIsThatOfGitAm(int seed) throws IOException {
    random = new Random(HashCommon.mix(seed));
    linux.git("init");
    linux.commit("base");
    linux.git("tag", "base");
    for (int commit = 1 + random.nextInt(3); commit > 0; commit--) {
      changeFiles(commit);
      linux.commit(
          "fs: änderung " + commit + " of many".repeat(random.nextInt(12)) + "\n\n" + pick(PROSE));
    }
    Path mbox = linux.file("series.mbox", mails());
    linux.git("checkout", "-q", "base");
    SourceFiles ours = linux.patched(List.of(mbox), List.of()).source();
    Map<String, Optional<List<String>>> patched = new TreeMap<>();
    ours.fileNames().stream()
        .filter(name -> name.startsWith("fs/"))
        .forEach(name -> patched.put(name, ours.lines(name)));

    linux.git("am", "--empty=drop", mbox.toString());
    Map<String, Optional<List<String>>> expected = new TreeMap<>();
    for (String name : linux.git("ls-files", "-z", "fs").split("\0")) {
      expected.put(name, new SourceFolder(linux.root).lines(name));
    }
    assertThat(patched).isEqualTo(expected);
  }

  private void changeFiles(int commit) throws IOException {
    String file = pick(files);
    List<String> lines = new ArrayList<>(Files.readAllLines(linux.root.resolve(file)));
    String other = "fs/" + pick(List.of("new", "ne w", "nëw", "sub/new")) + commit + ".c";
    switch (random.nextInt(5)) {
      case 0 -> {
        Files.delete(linux.root.resolve(file));
        files.set(files.indexOf(file), other);
        file = other;
      }
      case 1 -> {
        files.add(other);
        file = other;
      }
      case 2 -> linux.source(other, "binary\0" + commit);
      default -> lines.subList(0, random.nextInt(Math.min(3, lines.size()))).clear();
    }
    lines.add(random.nextInt(lines.size() + 1), pick(LINES));
    lines.add(random.nextInt(lines.size() + 1), "commit " + commit);
    linux.source(file, String.join("\n", lines) + (random.nextInt(4) == 0 ? "" : "\n"));
  }

  private String mails() throws IOException {
    Path folder = linux.home.resolve("mails");
    linux.git("format-patch", pick(OPTIONS), pick(OPTIONS), "-o", folder.toString(), "base");
    StringBuilder mbox = new StringBuilder();
    for (Path file : FileTrees.children(folder)) {
      String mail = Files.readString(file);
      mbox.append(mail.contains("multipart/") ? mail : encoded(mail)).append('\n');
    }
    return mbox.toString();
  }

  private String encoded(String mail) {
    String[] parts = mail.split("\n\n", 2);
    String head =
        parts[0].replaceAll("\nContent-Transfer-Encoding:.*", "") + "\nContent-Transfer-Encoding: ";
    byte[] body = parts[1].getBytes(UTF_8);
    return switch (random.nextInt(3)) {
      case 0 ->
          head + "base64\n\n" + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(body);
      case 1 ->
          head
              + "quoted-printable\n\n"
              + new String(QuotedPrintableCodec.encodeQuotedPrintable(null, body), UTF_8)
                  .replace("=0A", "\n")
                  .replace(" \n", "=20\n");
      default -> mail;
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
