package dev.ozz.core.barriers;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Event;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can stand in a barrier's place while the kernel runs. */
enum Form {
  NOTHING(Event.Order.ONCE, null),
  WRITE_BARRIER(Event.Order.WMB, BarrierOverride.Change.INSERT_WMB),
  READ_BARRIER(Event.Order.RMB, BarrierOverride.Change.INSERT_RMB);

  private final Event.Order order;
  private final BarrierOverride.@Nullable Change insertion;

  Form(Event.Order order, BarrierOverride.@Nullable Change insertion) {
    this.order = order;
    this.insertion = insertion;
  }

  /** The forms that order less than the site with this word, but still order something. */
  static List<Form> weakerThan(long word) {
    boolean full =
        switch (Event.orderOf(word)) {
          case FULL, BEFORE_ATOMIC, AFTER_ATOMIC -> true;
          default -> false;
        };
    return full ? List.of(WRITE_BARRIER, READ_BARRIER) : List.of();
  }

  /** What a developer has written, or would write, for a site with this word. */
  static String nameOf(long word) {
    Event.Kind kind = Event.kindOf(word);
    return switch (Event.orderOf(word)) {
      case WMB -> "smp_wmb()";
      case RMB -> "smp_rmb()";
      case BEFORE_ATOMIC -> "smp_mb__before_atomic()";
      case AFTER_ATOMIC -> "smp_mb__after_atomic()";
      case RELEASE -> kind == Event.Kind.STORE ? "smp_store_release()" : "a release";
      case ACQUIRE -> kind == Event.Kind.LOAD ? "smp_load_acquire()" : "an acquire";
      case ACQUIRE_RELEASE -> "an acquire and a release";
      default -> kind == Event.Kind.BARRIER ? "smp_mb()" : "a fully ordered atomic";
    };
  }

  Event.Order order() {
    return order;
  }

  String primitive() {
    return nameOf(Event.word(0, Event.Kind.BARRIER, order));
  }

  Stream<BarrierOverride> at(long site) {
    return Stream.concat(Stream.of(BarrierOverride.Change.DROP), Stream.ofNullable(insertion))
        .map(change -> new BarrierOverride(site, change));
  }
}
