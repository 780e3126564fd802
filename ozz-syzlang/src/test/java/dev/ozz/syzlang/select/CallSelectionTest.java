package dev.ozz.syzlang.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CallSelectionTest {
  private static final Descriptions BOX =
      Fixtures.compile(
          """
          resource fd[int32]
          resource box[fd]
          resource lid[int32]
          syz_open() box
          syz_lid(b box, out ptr[out, lid])
          syz_use$lid(l lid)
          syz_use$fd(f fd)
          syz_use$maybe(l lid[opt], m ptr[in, lid, opt])
          ioctl$BOX(fd fd, cmd const[BOX_GET])
          """,
          "__NR_ioctl = 16");
  private static final Set<String> PSEUDO = Set.of("syz_open", "syz_lid", "syz_use");

  private static CallSelection select(List<String> enable, List<String> disable) {
    return CallSelection.of(BOX, new CallFilter(enable, disable, PSEUDO));
  }

  @Test
  void patternsAreNamesBaseNamesAndPrefixesAndDisablingWins() {
    assertThat(select(List.of("syz_o*", "syz_use"), List.of("syz_use$maybe")).calls())
        .extracting(Syscall::name)
        .containsExactly("syz_open", "syz_use$fd");
  }

  @Test
  void losingAMakerTurnsOffAllThatDependOnIt() {
    CallSelection selection =
        CallSelection.of(BOX, new CallFilter(List.of(), List.of(), Set.of("syz_lid", "syz_use")));
    assertThat(selection.calls()).extracting(Syscall::name).containsExactly("syz_use$maybe");
    assertThat(
            selection.whyNotRunnable(Fixtures.parse(BOX, "syz_lid(0, 0)").program()).orElseThrow())
        .contains("resource box", "syz_open would, but the executor does not implement syz_open");
  }

  @Test
  void namesTheResourceAndAMakerWhenNothingIsLeft() {
    assertThatThrownBy(() -> select(List.of("syz_use$lid"), List.of()))
        .isInstanceOf(SyzlangException.class)
        .hasMessageContainingAll("resource lid", "such as syz_lid");
  }

  @Test
  void namesTheFileLineAndConstantOfADroppedCall() {
    assertThatThrownBy(() -> select(List.of("ioctl$BOX"), List.of()))
        .isInstanceOf(SyzlangException.class)
        .hasMessageContainingAll("box.txt:9", "BOX_GET", "the test's descriptions");
  }

  @Test
  void refusesAPatternThatMatchesNothing() {
    assertThatThrownBy(() -> select(List.of(), List.of("syz_us")))
        .hasMessageContaining("'syz_us' matches no call");
  }

  @Test
  void machineWrittenCallsAreOffByDefault() {
    Descriptions mixed = Fixtures.compile("syz_open()\nsyz_use() (automatic)");
    CallFilter filter = new CallFilter(List.of(), List.of(), PSEUDO);
    assertThat(CallSelection.of(mixed, filter).calls()).hasToString("[syz_open]");
    assertThat(CallSelection.of(mixed, filter.withMode(CallFilter.Mode.AUTO)).calls())
        .hasToString("[syz_use]");
  }
}
