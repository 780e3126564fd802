package dev.ozz.core.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.site.Site;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CrashParserTest {
  private static final Fixture WARNING = Fixture.named("warning");

  static List<Fixture> fixtures() {
    return Fixture.all();
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void aRealConsoleGetsTheParseAtItsTop(Fixture fixture) {
    fixture.check(fixture.console());
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void timesCallersAndAnotherTasksLinesChangeNothing(Fixture fixture) {
    fixture.check(
        fixture
            .console()
            .lines()
            .map(
                line -> "[   12.345678][  T42] " + line + "\r\n[   12.4][   C1]  other+0x1/0x2\r\n")
            .collect(Collectors.joining()));
  }

  @Test
  void theFirstReportDecides() {
    WARNING.check(WARNING.console() + Fixture.named("lockdep-cycle").console());
  }

  @Test
  void aWarningKeepsTheMessageAboveIt() {
    Fixture fixture = Fixture.named("refcount-from-zero");

    assertThat(fixture.parse(fixture.console()).report())
        .startsWith("refcount_t: addition on 0; use-after-free.\nWARNING: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kernel BUG at fs/pipe.c:12!                               | corrupted report",
        "Kernel panic - not syncing: Fatal exception               | corrupted report",
        "Kernel panic - not syncing: lockdep has made a report     | corrupted report",
        "Kernel panic - not syncing: x.c:7 ffff888001234560 of 12  | kernel panic: x.c:LINE ADDR of NUM"
      })
  void aLineWithoutAStackBlamesNoFunction(String line, String title) {
    assertThat(WARNING.parse(line).title()).isEqualTo(title);
    assertThat(WARNING.parse(line).function()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "WARNING: CPU: 0 PID: 1 at a.c:1 kfree+0x1/0x2 | __x64_sys_read    | WARNING in read",
        "WARNING: CPU: 0 PID: 1 at a.c:1 kfree+0x1/0x2 | work.isra.0.cold  | WARNING in work",
        "BUG: Bad page state in process init  pfn:1a2b | work | BUG: Bad page state in work",
        "INFO: task a:1 blocked for more than 9 seconds. | rtnl_lock_killable | INFO: task hung in rtnl_lock"
      })
  void titlesLeaveOutWhatVaries(String headline, String symbol, String title) {
    String console = headline + "\nCall Trace:\n ? guess+0x1/0x2\n " + symbol + "+0x10/0x20\n";

    assertThat(WARNING.parse(console).title()).isEqualTo(title);
  }

  @Test
  void aStallIsNotNamedForTheCodeThatReportsIt() {
    String console =
        "rcu: INFO: rcu_sched detected stalls on CPUs/tasks:\nCall Trace:\n"
            + Stream.of("vpanic", "panic_on_rcu_stall", "check_cpu_stall", "spins")
                .map(function -> " " + function + "+0x10/0x20\n")
                .collect(Collectors.joining());

    assertThat(WARNING.parse(console).title()).isEqualTo("INFO: rcu detected stall in spins");
  }

  @Test
  void aDelayedStoreToFreedMemoryIsABadAccessOfItsFunction() {
    Site store =
        new Site(
            Event.word(0xabc, Event.Kind.STORE, Event.Order.PLAIN),
            List.of(new Site.Frame("a.h", "inlined", 1), new Site.Frame("a.c", "publish", 2)),
            0);

    Optional<Crash> crash =
        new CrashParser(id -> Optional.of(store).filter(site -> site.id() == id))
            .parse("BUG: ozz: delayed store to freed memory, site abc\n");

    assertThat(crash.orElseThrow().signature()).isEqualTo("bad-access in publish");
  }

  @Test
  void anExcerptKeepsTheStacksAndDropsTheDumps() {
    Fixture freed = Fixture.named("kasan-use-after-free-read");
    Fixture fault = Fixture.named("fault-protection");

    assertThat(Excerpt.of(freed.parse(freed.console()).report()))
        .contains("Call Trace:", "Allocated by task", "Freed by task")
        .doesNotContain("Memory state", "Kernel panic", " ? ");
    assertThat(Excerpt.of(fault.parse(fault.console()).report()))
        .contains("RIP: 0010:fault_noncanonical", "Call Trace:")
        .doesNotContain("RAX:", "Code:");
  }

  @Provide
  Arbitrary<List<String>> scrambled() {
    List<String> lines = Fixture.all().stream().flatMap(one -> one.console().lines()).toList();
    Arbitrary<String> tails = Arbitraries.of("", "", "\033[2J", "\0", "$1\\", "x".repeat(5000));
    return Arbitraries.of(lines).flatMap(line -> tails.map(line::concat)).list().ofMaxSize(60);
  }

  @Property(seed = "1", tries = 300)
  void anyConsoleGetsAShortTitleAndCannotSteerATerminal(@ForAll("scrambled") List<String> lines) {
    Crash crash = WARNING.parse(String.join("\n", lines));

    assertThat(crash.title()).hasSizeBetween(1, 120).doesNotContainPattern("\\p{Cntrl}");
    assertThat(crash.report()).doesNotContain("\033", "\0");
  }
}
