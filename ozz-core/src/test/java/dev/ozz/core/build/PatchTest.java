package dev.ozz.core.build;

import static dev.ozz.core.base.Refusals.assertBadInput;
import static dev.ozz.core.build.TinyLinux.PIPE;
import static dev.ozz.core.build.TinyLinux.diff;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.SourceFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PatchTest extends TinyLinuxTestBase {
  private SourceFiles apply(Object patch) {
    return linux.patched(List.of(patch), List.of()).source();
  }

  private SourceFiles revert(Object patch) {
    return linux.patched(List.of(), List.of(patch)).source();
  }

  static Stream<String> oneChange() {
    String diff = diff(5, "a = é");
    return Stream.of(
        diff,
        diff.strip(),
        diff.replace("\n", " \n"),
        "\ufeff" + diff.replace("\n", "\r\n"),
        diff.replace(" a/", " ").replace(" b/", " "),
        diff.replace("a/fs/pipe.c", "linux.orig/fs/pipe.c.orig\t2024-01-01"),
        diff.replace("\n", "\r"),
        diff.replace("-4,3 +4,3", "-20,3 +20,3"),
        "Subject: x\n\nWhy.\n---\n fs/pipe.c | 2 +-\n\n" + diff + "-- \n2.39.5\n",
        "Content-Transfer-Encoding: quoted-printable\n\n" + diff.replace("= é", "=3D =\n=C3=A9"),
        "Content-Transfer-Encoding: base64\n\n"
            + Base64.getMimeEncoder().encodeToString(diff.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("oneChange")
  void readsAPatchHoweverItWasSaved(String text) {
    assertThat(apply(linux.file("a.patch", text)).lines("fs/pipe.c"))
        .contains(PIPE.replace("sited line 5\n", "a = é\n").lines().toList());
  }

  @Test
  void revertsASeriesInEveryForm() {
    linux.git("init");
    linux.commit("base");
    linux.source("fs/pipe.c", PIPE.replace("line 5\n", "line five\n"));
    linux.source("fs/new.c", "new\n");
    linux.commit("first");
    linux.source("fs/pipe.c", PIPE.replace("line 5\n", "line V\n"));
    linux.git("mv", "fs/open.c", "fs/moved.c");
    linux.commit("second");
    Path folder = linux.home.resolve("series");
    linux.git("format-patch", "--cover-letter", "-o", folder.toString(), "HEAD~2");
    Path mbox =
        linux.file("mbox", linux.git("format-patch", "--cover-letter", "--stdout", "HEAD~2"));
    for (Object series : List.of(folder, mbox, "HEAD~2..HEAD")) {
      SourceFiles source = revert(series);
      assertThat(source.lines("fs/pipe.c")).contains(PIPE.lines().toList());
      assertThat(source.fileNames()).contains("fs/open.c").doesNotContain("fs/new.c", "fs/moved.c");
      assertBadInput(() -> apply(series), "already applied");
    }
    assertThat(revert("HEAD").line("fs/pipe.c", 5)).contains("sited line five");
    assertBadInput(() -> revert("no-such-commit"), "neither a file nor a commit");
    assertThat(linux.git("status", "--porcelain")).isEmpty();
  }

  @Test
  void namesAPatchThatIsAlreadyReverted() {
    assertBadInput(() -> revert(linux.file("a", diff(5, "fixed"))), "already reverted");
    // Reversed, this one only adds a line, which a loose fit would do a second time.
    String removal = diff(5, "").replace("\n+\n", "\n").replace("+4,3", "+4,2");
    assertBadInput(() -> revert(linux.file("b", removal)), "already reverted");
  }

  @Test
  void showsTheFailingHunk() {
    String second = diff(20, "b").replace("-sited line 20", "-something else");
    Path patch = linux.file("a.patch", diff(5, "a") + second.substring(second.indexOf("@@")));
    assertBadInput(() -> apply(patch), "a.patch", "fs/pipe.c:19", "something else");
  }

  @Test
  void refusesWhatIsNoPatch() {
    String diff = diff(5, "a");
    assertBadInput(() -> apply("missing.patch"), "no such file");
    assertBadInput(() -> apply(linux.file("a", "prose\n")), "holds no patch");
    assertBadInput(() -> apply(linux.file("b", diff.substring(0, 65))), "corrupt patch at line");
    assertBadInput(() -> apply(linux.file("c", diff.replace("fs/", "../"))), "outside");
    assertBadInput(() -> apply(linux.file("d", diff.replace("pipe", "x"))), "fs/x.c: No such file");
  }

  @Test
  void findsWhatAPatchChangedWhereItIsNow() {
    String removal = diff(20, "").replace("\n+\n", "\n").replace("+19,3", "+19,2");
    String patch = linux.file("a.patch", diff(5, "a") + removal).toString();
    assertBadInput(() -> linux.plan().changesOf(patch), "does not hold", "--apply");
    linux.source("fs/pipe.c", "one\ntwo\n" + PIPE);
    assertThat(linux.patched(List.of(patch), List.of()).changesOf(patch))
        .containsExactly(
            new ChangedLines("fs/pipe.c", 7, 1, List.of("sited line 5")),
            new ChangedLines("fs/pipe.c", 22, 0, List.of("sited line 20")));
  }

  @Test
  void aPatchIsNamedByWhatItChanges() {
    KernelPlan plan = linux.plan();
    String id = plan.patchId(linux.file("one/my.patch", diff(5, "a")).toString());

    assertThat(
            plan.patchId(
                linux
                    .file("two/other.diff", ("Why.\n\n" + diff(5, "a")).replace("\n", "\r\n"))
                    .toString()))
        .isEqualTo(id);
    assertThat(linux.plan().patchId(linux.file("one/my.patch", diff(5, "b")).toString()))
        .isNotEqualTo(id);
  }

  @Test
  void takesAGzippedMboxAndAQuiltSeries() throws IOException {
    Path packed = linux.home.resolve("t.mbox.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write(("Subject: [PATCH] a\n\n" + diff(5, "a")).getBytes(UTF_8));
    }
    assertThat(apply(packed).line("fs/pipe.c", 5)).contains("a");

    linux.file("patches/z", diff(5, "a"));
    linux.file("patches/sub/undo.patch", diff(5, "a"));
    linux.file("patches/b.patch", diff(5, "b"));
    linux.file("patches/unlisted.patch", diff(20, "c"));
    Path series =
        linux.file(
            "patches/series", "\ufeff# why\r\n z -p1 \r\n\r\nsub/undo.patch -R\r\nb.patch # last");
    for (Path named : List.of(series, series.getParent())) {
      assertThat(apply(named).lines("fs/pipe.c"))
          .contains(PIPE.replace("sited line 5\n", "b\n").lines().toList());
    }
    assertBadInput(
        () -> apply(linux.file("patches/series", "gone.patch\n")), "gone.patch", "no such file");
  }

  @Test
  void reachesTheFilesOfAModule() {
    Path module = linux.file("module/Makefile", "obj-m += m.o\n").getParent();
    linux.file("module/m.c", PIPE);
    String makefile = "--- a/Makefile\n+++ b/Makefile\n@@ -1 +1 @@\n-obj-m += m.o\n+obj-m += n.o\n";
    for (String prefix : List.of("", "drivers/mine/")) {
      String patch =
          linux
              .file(
                  "m.patch",
                  (diff(5, "a").replace("fs/pipe.c", "m.c") + makefile)
                      .replaceAll(" ([ab])/", " $1/" + prefix))
              .toString();
      String both =
          linux
              .file("both.patch", diff(20, "b").replace("fs/pipe.c", "m.c") + diff(9, "c"))
              .toString();
      KernelPlan plan =
          new KernelPlan(
              linux.context(),
              new KernelSpec(
                  linux.root,
                  "smoke",
                  List.of(),
                  List.of(patch, both),
                  List.of(),
                  List.of(module)));
      assertThat(plan.source().lines("m.c").orElseThrow()).contains("a", "b");
      assertThat(plan.source().line("Makefile", 1)).contains("obj-m += n.o");
      assertThat(plan.source().line("fs/pipe.c", 9)).contains("c");
      assertThat(plan.changesOf(patch))
          .contains(new ChangedLines("m.c", 5, 1, List.of("sited line 5")));
    }
    assertThat(module.resolve("m.c")).hasContent(PIPE);
  }
}
