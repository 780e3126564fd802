package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessIndexTest {
  private static final long LOCK = 4096;

  private final AccessIndex<String> index = new AccessIndex<>();

  private static Event access(long site, Event.Kind kind, long address) {
    return new Event(Event.word(site, kind, Event.Order.PLAIN), 1, address, 8);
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
