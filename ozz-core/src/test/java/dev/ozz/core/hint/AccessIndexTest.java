package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessIndexTest {
  private static final long LOCK = 4096;

  private final AccessIndex<String> index = new AccessIndex<>(String::length);

  private static Event access(long site, Event.Kind kind, long address) {
    return new Event(Event.word(site, kind, Event.Order.PLAIN), 1, address, 8);
  }

  private static Event onStack(long site, Event.Kind kind) {
    return new Event(Event.word(site, kind, Event.Order.PLAIN), 1, 64, 0);
  }

  private static Trace loadAt(long site, long address) {
    return new Trace(List.of(access(site, Event.Kind.LOAD, address)));
  }

  /** An object of 64 bytes, and the first store to it. */
  private static Stream<Event> made(long address, long site) {
    return Stream.of(
        new Event(Event.word(0, Event.Kind.NEW_OBJECT, Event.Order.PLAIN), 1, address, 64),
        access(site, Event.Kind.STORE, address));
  }

  private static Event lock() {
    return new Event(
        Event.word(9, Event.Kind.RMW, Event.Order.ACQUIRE, Event.Flag.LOCK, Event.Flag.EXCLUSIVE),
        1,
        LOCK,
        4);
  }

  @Test
  void itForeseesHowTwoCallsWouldTalk() {
    Trace writer =
        new Trace(List.of(access(1, Event.Kind.STORE, 64), access(2, Event.Kind.STORE, 72)));
    Trace reader =
        new Trace(List.of(access(3, Event.Kind.LOAD, 72), access(4, Event.Kind.LOAD, 64)));
    index.add("writer", Stream.of(), writer);
    index.add("elsewhere", Stream.of(), new Trace(List.of(access(5, Event.Kind.STORE, 128))));

    var talks = index.add("reader", Stream.of(), reader);

    var sides = new AccessIndex.Sides<>("writer", "reader");
    assertThat(talks).containsOnlyKeys(sides);
    assertThat(talks.get(sides))
        .extracting(AccessIndex.Link::communication)
        .containsExactlyInAnyOrderElementsOf(writer.communicationWith(reader))
        .hasSize(2);
  }

  @Test
  void aCommonLockOrACallsOwnStoreHidesTheOther() {
    index.add("writer", Stream.of(), new Trace(List.of(lock(), access(1, Event.Kind.STORE, 64))));

    assertThat(
            index.add(
                "locked", Stream.of(), new Trace(List.of(lock(), access(2, Event.Kind.LOAD, 64)))))
        .isEmpty();
    assertThat(
            index.add(
                "own",
                Stream.of(),
                new Trace(
                    List.of(access(3, Event.Kind.STORE, 64), access(4, Event.Kind.LOAD, 64)))))
        .doesNotContainKey(new AccessIndex.Sides<>("writer", "own"));
  }

  @Test
  void theShortestProgramStandsForASite() {
    List.of("longer", "short", "longest")
        .forEach(one -> index.add(one, Stream.of(), loadAt(2, 64)));

    assertThat(
            index.add("writer", Stream.of(), new Trace(List.of(access(1, Event.Kind.STORE, 64)))))
        .containsOnlyKeys(new AccessIndex.Sides<>("writer", "short"));
  }

  @Test
  void twoCallsDoNotShareTheirStacks() {
    index.add("writer", Stream.of(), new Trace(List.of(onStack(1, Event.Kind.STORE))));

    assertThat(index.add("reader", Stream.of(), new Trace(List.of(onStack(2, Event.Kind.LOAD)))))
        .isEmpty();
  }

  @Test
  void objectsMatchByTheirTypeAndNotByTheirAddress() {
    index.add("writer", made(1024, 7), new Trace(List.of(access(1, Event.Kind.STORE, 1040))));

    assertThat(index.add("other type", made(1024, 8), loadAt(2, 1040))).isEmpty();
    assertThat(index.add("other field", made(2048, 7), loadAt(3, 2072))).isEmpty();
    assertThat(index.add("reader", made(2048, 7), loadAt(4, 2064)))
        .containsOnlyKeys(new AccessIndex.Sides<>("writer", "reader"));
  }

  @Test
  void aCallTalksThroughAnObjectThatItMakesOnlyIfItKeepsIt() {
    List<Event> filled =
        Stream.concat(made(1024, 7), Stream.of(access(1, Event.Kind.STORE, 1040))).toList();
    Event free = new Event(Event.word(0, Event.Kind.OPAQUE, Event.Order.PLAIN), 1, 1024, 64);
    index.add(
        "frees", Stream.of(), new Trace(Stream.concat(filled.stream(), Stream.of(free)).toList()));
    index.add("keeps", Stream.of(), new Trace(filled));

    assertThat(index.add("reader", made(2048, 7), loadAt(2, 2064)))
        .containsOnlyKeys(new AccessIndex.Sides<>("keeps", "reader"));
  }

  @Test
  void whatAProgramHasMadeItselfIsNotGlobal() {
    index.add(
        "writer",
        Stream.of(),
        new Trace(List.of(access(1, Event.Kind.STORE, 64), access(2, Event.Kind.STORE, 4000))));

    var talks =
        index.add(
            "reader",
            Stream.of(access(5, Event.Kind.STORE, 64)),
            new Trace(List.of(access(3, Event.Kind.LOAD, 64), access(4, Event.Kind.LOAD, 4000))));

    assertThat(talks.get(new AccessIndex.Sides<>("writer", "reader")))
        .extracting(AccessIndex.Link::global)
        .containsExactly(false, true);
  }
}
