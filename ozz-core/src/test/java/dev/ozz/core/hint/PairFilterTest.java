package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class PairFilterTest {
  private final PairFilter filter = new PairFilter();
  private final Trace writer = new Call().store(1, 0x1000).store(2, 0x2000).trace();
  private final Trace reader = new Call().load(11, 0x2000).load(12, 0x1000).trace();

  private boolean passes(Trace first, Trace second) {
    PairFilter.Talk talk = filter.talkOf(first, second);
    return talk.isPromising(talk.communication());
  }

  private void profiledAs(Trace second, LongSet sharedOnOneCpu) {
    List<PairProfile> profiles = List.of(new PairProfile(0, writer, second));
    filter.learn(
        filter.talkOf(writer, reader).communication(),
        sharedOnOneCpu,
        profiles,
        Hints.rank(profiles));
  }

  @Test
  void aPairThatSharedNothingAfterAllIsHeldBackUntilItsSitesGiveAHint() {
    assertThat(passes(writer, reader)).isTrue();

    profiledAs(new Call().load(11, 0x5000).load(12, 0x6000).trace(), LongSet.of());
    assertThat(passes(writer, reader)).isFalse();

    profiledAs(reader, LongSet.of());
    assertThat(passes(writer, reader)).isTrue();
  }

  @Test
  void sitesThatGaveNoHintInOneStateCanBeTriedInAnother() {
    assertThat(filter.talkOf(writer, reader).promisedDespiteProfiles()).isEmpty();
    profiledAs(new Call().load(11, 0x5000).load(12, 0x6000).trace(), LongSet.of());

    LongSet promised = filter.talkOf(writer, reader).promisedDespiteProfiles();
    assertThat(promised.contains(Trace.communication(1, 12))).isTrue();

    filter.forget(promised);
    assertThat(passes(writer, reader)).isTrue();
  }

  @Test
  void sitesThatShareOnlyOnOneCpuNoLongerTalk() {
    profiledAs(
        new Call().load(11, 0x5000).load(12, 0x6000).trace(), Moves.sharedOnOneCpu(writer, reader));

    assertThat(filter.talkOf(writer, reader).communication()).isEmpty();
  }

  @Test
  void aVeryLongCallIsNeverPromising() {
    Call endless = new Call().load(11, 0x2000).load(12, 0x1000);
    for (int i = 0; i < 30_000; i++) {
      endless.load(13, 0x9000);
    }

    assertThat(passes(writer, endless.trace())).isFalse();
  }
}
