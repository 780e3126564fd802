package dev.ozz.syzlang.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.testing.Fixtures;
import java.util.List;
import org.junit.jupiter.api.Test;

class MinimizerTest {
  private static final Program PROGRAM =
      Fixtures.program(
          """
          unshare(0x200)
          r0 = eventfd2(0x3, 0x800)
          r1 = epoll_create1(0x0)
          fstat(r0, &AUTO)
          writev(r0, &AUTO=[{&AUTO='ab', AUTO}, {&AUTO='cdef', AUTO}], AUTO) (async)
          read(r0, &AUTO=""/8, AUTO)
          close(r1)
          """);

  private static String name(Minimizer.Candidate candidate, int tracked) {
    return candidate.program().calls().get(candidate.kept().get(tracked)).syscall().name();
  }

  @Test
  void removesCallsAndKnowsWhereTheTrackedOnesAre() {
    Minimizer.Candidate result =
        Minimizer.minimize(
            PROGRAM,
            List.of(5, 4),
            Minimizer.Effort.CALLS,
            candidate -> {
              assertThat(List.of(name(candidate, 0), name(candidate, 1)))
                  .containsExactly("read", "writev");
              return candidate.program().text().contains("eventfd2");
            });
    assertThat(result.program().calls())
        .extracting(Call::syscall)
        .hasToString("[eventfd2, writev, read]");
    assertThat(result.kept()).containsExactly(2, 1);
  }

  @Test
  void simplifiesValuesAndKeepsLengthsRight() {
    Minimizer.Candidate result =
        Minimizer.minimize(
            PROGRAM,
            List.of(4),
            Minimizer.Effort.ARGUMENTS,
            candidate -> candidate.program().text().matches("(?s).*0x800.*='cd.*"));
    assertThat(result.program().text().replaceAll("\\(0x7f\\w+\\)", ""))
        .isEqualTo("r0 = eventfd2(0x0, 0x800)\nwritev(r0, &=[{&='cd', 0x2}], 0x1)\n");
  }

  @Test
  void keepsTheProgramIfNothingSmallerHolds() {
    assertThat(
            Minimizer.minimize(PROGRAM, List.of(1), Minimizer.Effort.ARGUMENTS, candidate -> false))
        .isEqualTo(new Minimizer.Candidate(PROGRAM, List.of(1)));
  }
}
