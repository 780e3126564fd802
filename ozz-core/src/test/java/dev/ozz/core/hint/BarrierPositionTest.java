package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BarrierPositionTest {
  private static final LongSet NONE = LongSet.of();
  private static final LongSet WRITER_SITES = LongSet.of(1, 2, 3);
  private static final Set<ReorderKind> STORES = Set.of(ReorderKind.STORE_STORE);
  private static final BarrierPosition BEFORE_THE_THIRD =
      new BarrierPosition(NONE, LongSet.of(3), NONE, STORES);

  private static Call reader(Call start) {
    return start.load(13, 0x300).load(12, 0x200).load(11, 0x100);
  }

  private static Call writer(Call start) {
    return start.store(1, 0x100).store(2, 0x200).store(3, 0x300);
  }

  @Test
  void onlyHintsThatMoveAnAccessAcrossThePlaceCount() {
    List<PairProfile> profiles = writer(new Call()).against(reader(new Call()));
    List<Hint> across = Hints.across(profiles, BEFORE_THE_THIRD);

    assertThat(across).extracting(hint -> hint.pivot().site()).containsOnly(3L);
    assertThat(Hints.across(profiles, new BarrierPosition(NONE, NONE, LongSet.of(2), STORES)))
        .isEqualTo(across);
    assertThat(Hints.across(profiles, new BarrierPosition(NONE, LongSet.of(1), NONE, STORES)))
        .isEmpty();
  }

  @Test
  void aCommonLockLeavesNoHintAlthoughBothSidesAreShared() {
    Call writer = writer(new Call().lock(0x900)).unlock(0x900);
    Call reader = reader(new Call().lock(0x900)).unlock(0x900);

    assertThat(Hints.across(writer.against(reader), BEFORE_THE_THIRD)).isEmpty();
    assertThat(BEFORE_THE_THIRD.isSharedAcross(writer.trace(), reader.trace(), WRITER_SITES))
        .isTrue();
  }

  @Test
  void aCallThatReadsOneSideOrOnlyOverwritesIsNotTheBarriersPartner() {
    Trace writer = writer(new Call()).trace();

    assertThat(
            BEFORE_THE_THIRD.isSharedAcross(
                writer, new Call().load(13, 0x300).trace(), WRITER_SITES))
        .isFalse();
    assertThat(BEFORE_THE_THIRD.isSharedAcross(writer, writer(new Call()).trace(), WRITER_SITES))
        .isFalse();
  }
}
