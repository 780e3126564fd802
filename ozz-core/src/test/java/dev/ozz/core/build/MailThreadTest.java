package dev.ozz.core.build;

import static dev.ozz.core.base.Refusals.assertBadInput;
import static dev.ozz.core.build.TinyLinux.diff;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MailThreadTest extends TinyLinuxTestBase {
  private static String mail(String subject, String body) {
    return "From mboxrd@z Thu Jan  1 00:00:00 1970\nFrom: a@example.org\nSubject: %s\n\nWhy.\n---\n%s\n"
        .formatted(subject, body);
  }

  private static String answer(String subject, String body) {
    return mail(subject, body).replace("From: a@", "In-Reply-To: <1@example.org>\nFrom: b@");
  }

  /** The lines that the mails leave changed. */
  private List<String> applied(String... mails) {
    Path mbox = linux.file("thread.mbox", String.join("", mails));
    return linux
        .patched(List.of(mbox), List.of())
        .source()
        .lines("fs/pipe.c")
        .orElseThrow()
        .stream()
        .filter(line -> !line.startsWith("sited"))
        .toList();
  }

  @Test
  void numberedPatchesGoInTheirOrderAndOnce() {
    String second = mail("[PATCH net 2/2] two", diff(5, "b").replace("-sited line 5", "-a"));
    assertThat(
            applied(
                second,
                mail("[PATCH net 0/2] all", ""),
                mail("[PATCH net 1/2] one", diff(5, "a")),
                second))
        .containsExactly("b");
    assertThat(linux.notes).noneMatch(note -> note.contains("warning"));
  }

  @Test
  void aReplysDiffIsLeftOutAndNamed() {
    assertThat(
            applied(
                mail("[PATCH 1/1] one", diff(5, "a")),
                answer("Re: [PATCH 1/1] one", diff(10, "aside")),
                answer("[PATCH] mend one", diff(20, "bot"))))
        .containsExactly("a");
    assertThat(String.join("\n", linux.notes)).contains("Re: [PATCH 1/1] one", "mend one");
    assertThat(applied(answer("Re: [PATCH] one", diff(10, "alone")))).containsExactly("alone");
  }

  @Test
  void theNewestVersionReplacesTheOthers() {
    assertThat(
            applied(
                mail("[PATCH v10] one", diff(10, "new")),
                mail("[RFC PATCH] one", diff(5, "first")),
                mail("[PATCHv9] one", diff(20, "old"))))
        .containsExactly("new");
  }

  @Test
  void whatCannotBePlacedIsRefusedByName() {
    String one = mail("[PATCH 1/2] one", diff(5, "a"));
    String two = mail("[PATCH 2/2] two", diff(10, "b"));
    assertBadInput(
        () -> applied(one, two, mail("[PATCH v2 2/2] two", diff(10, "c"))), "unclear", "v2 2/2");
    assertBadInput(
        () -> applied(one, two, mail("[PATCH v3] other", diff(20, "c"))), "unclear", "other");
    assertBadInput(
        () -> applied(one, mail("[PATCH 2/2] two", "See the link.")), "no diff", "2/2] two");
    assertBadInput(
        () -> applied(one, two, mail("[RESEND 2/2] two", diff(10, "c"))), "differ", "RESEND");
  }

  @Test
  void aGapInASeriesIsNamed() {
    assertThat(
            applied(
                mail("[PATCH 1/3] one", diff(5, "a")), mail("[PATCH 3/3] three", diff(10, "b"))))
        .containsExactly("a", "b");
    assertThat(linux.notes).anyMatch(note -> note.endsWith("lacks patch 2 of 3"));
  }
}
