package dev.ozz.core.patch;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells from the text of C code whether it accesses memory, and what it orders. */
final class Primitives {
  private static final Pattern CALL = Pattern.compile("(\\w+)\\s*\\(");
  private static final Pattern STANDALONE =
      Pattern.compile("(?:__)?(?:smp_|virt_|dma_)?[rw]?mb(?:__\\w+)?|smp_acquire__\\w+");
  private static final Pattern ORDERING =
      Pattern.compile(
          "(?:smp|virt)_(?:cond_)?(?:load_acquire|store_release|store_mb)|rcu_(?:assign|replace)_pointer"
              + "|(?:raw_)?(?:atomic\\w*_)?(?:try_)?(?:cmp)?xchg(?:_acquire|_release)?"
              + "|(?:raw_)?atomic\\w*_(?:acquire|release|return|and_test|fetch_[a-z]+)"
              + "|test_and_[a-z]+_bit(?:_lock)?|_*clear_bit_unlock|test_bit_acquire|set_current_state");
  private static final Pattern MARKED =
      Pattern.compile(
          "(?:READ|WRITE)_ONCE|RCU_INIT_POINTER|rcu_dereference\\w*|synchronize_\\w+|atomic\\w*_\\w+|\\w+_(?:un|try)?lock(?:_\\w+)?|(?:up|down)_(?:read|write)");
  private static final Pattern STORE =
      Pattern.compile("->[\\w.]+(?:\\[[^]]*])?\\s*(?:[-+|&^]?=(?!=)|\\+\\+|--)");
  private static final Pattern FOR_STORES = Pattern.compile("wmb|release|_pointer|_unlock");
  private static final Pattern FOR_LOADS = Pattern.compile("rmb|acquire|_lock");

  /** How many calls deep a header's helper may hide its barrier, as {@code list_add_rcu()} does. */
  private static final int HELPER_DEPTH = 2;

  private final Map<String, Set<ReorderKind>> helpers = new HashMap<>();
  private final Set<String> functions = new HashSet<>();

  /** Learns from the kernel's sites which functions access memory, and which helpers order it. */
  Primitives(SiteTable sites) {
    for (Site site : sites) {
      site.frames().forEach(frame -> functions.add(frame.function()));
      if (DroppedBarriers.droppable(site.word()) && Event.kindOf(site.word()) != Event.Kind.RMW) {
        site.frames().stream()
            .limit(HELPER_DEPTH)
            .takeWhile(Site.Frame::inHeader)
            .forEach(
                frame ->
                    helpers
                        .computeIfAbsent(
                            frame.function(), name -> EnumSet.noneOf(ReorderKind.class))
                        .addAll(kindsOf(Event.orderOf(site.word()))));
      }
    }
  }

  /** A barrier, and the reorderings that it forbids. */
  record Barrier(String name, Set<ReorderKind> kinds) {
    /** Whether it is no access itself. */
    boolean standsAlone() {
      return STANDALONE.matcher(name).matches();
    }
  }

  /**
   * Whether the code surely accesses or orders memory, so that no compiler can have left it out.
   */
  boolean isAccess(String code) {
    return !barriersIn(code).isEmpty()
        || STORE.matcher(code).find()
        || calls(code).anyMatch(MARKED.asMatchPredicate());
  }

  /** Whether it follows a pointer, or calls a function that accesses memory. */
  boolean mayAccess(String code) {
    return code.contains("->") || calls(code).anyMatch(functions::contains);
  }

  /** The barriers of the old code that the new code lacks, and has nothing as strong for. */
  List<Barrier> lost(String before, String after) {
    List<Barrier> lost = new ArrayList<>(barriersIn(before));
    List<Barrier> gained = new ArrayList<>(barriersIn(after));
    lost.removeIf(gained::remove);
    lost.removeIf(
        old ->
            gained.stream()
                .anyMatch(
                    one ->
                        one.standsAlone()
                            && !one.name().contains("__")
                            && one.kinds().containsAll(old.kinds())));
    return lost;
  }

  private List<Barrier> barriersIn(String code) {
    return calls(code).flatMap(name -> barrier(name).stream()).toList();
  }

  private Optional<Barrier> barrier(String name) {
    if (!STANDALONE.matcher(name).matches() && !ORDERING.matcher(name).matches()) {
      return Optional.ofNullable(helpers.get(name)).map(kinds -> new Barrier(name, kinds));
    }
    Event.Order order = Event.Order.FULL;
    if (FOR_STORES.matcher(name).find()) {
      order = name.contains("wmb") ? Event.Order.WMB : Event.Order.RELEASE;
    } else if (FOR_LOADS.matcher(name).find()) {
      order = name.contains("rmb") ? Event.Order.RMB : Event.Order.ACQUIRE;
    }
    return Optional.of(new Barrier(name, kindsOf(order)));
  }

  private static Set<ReorderKind> kindsOf(Event.Order order) {
    return switch (order) {
      case WMB -> EnumSet.of(ReorderKind.STORE_STORE);
      case RMB -> EnumSet.of(ReorderKind.LOAD_LOAD);
      case RELEASE -> EnumSet.of(ReorderKind.STORE_STORE, ReorderKind.LOAD_STORE);
      case ACQUIRE -> EnumSet.of(ReorderKind.LOAD_LOAD, ReorderKind.LOAD_STORE);
      default -> EnumSet.allOf(ReorderKind.class);
    };
  }

  private static Stream<String> calls(String code) {
    return CALL.matcher(code).results().map(call -> call.group(1));
  }
}
