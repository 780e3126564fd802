package dev.ozz.core.recording;

import dev.ozz.syzlang.program.Program;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Cuts a recording into programs of at most {@link Program#MAX_CALLS} calls. Calls stay together if
 * they share a subject or a short-lived process, and each piece repeats the set-up that it needs.
 */
final class Splitter {
  /** The pairs of a program grow with its square, so what must be cut is cut well short. */
  private static final int WINDOW = 24;

  private static final int MAX_SET_UP = 12;
  private static final int MAX_REPEATS = 2;

  /** What these change, every later call of the process and its children meets. */
  private static final Set<String> CHANGE_THE_PROCESS =
      Omissions.names("chdir chroot fchdir mkdir mount setns setresuid setuid unshare");

  /** What these change, every later call on the same subject meets. */
  private static final Set<String> CHANGE_THE_SUBJECT =
      Omissions.names(
          """
          bind connect epoll_ctl fcntl ftruncate io_uring_register ioctl keyctl listen mmap
          setsockopt timerfd_settime
          """);

  private final List<Step> steps;
  private final Map<Integer, Step> byPosition = new HashMap<>();
  private final List<Step> changes;
  private final Map<Object, Object> leaders = new HashMap<>();
  private boolean folded;

  Splitter(List<Step> steps) {
    this.steps = steps;
    steps.forEach(step -> byPosition.put(step.position(), step));
    changes =
        steps.stream()
            .filter(step -> step.errno() == 0)
            .filter(
                step ->
                    CHANGE_THE_PROCESS.contains(step.baseName())
                        || CHANGE_THE_SUBJECT.contains(step.baseName()))
            .toList();
  }

  List<List<Step>> split() {
    if (steps.size() <= Program.MAX_CALLS) {
      return steps.isEmpty() ? List.of() : List.of(steps);
    }
    return groups().stream()
        .filter(group -> group.stream().anyMatch(step -> step.errno() <= 0))
        .flatMap(group -> pieces(group).stream())
        .toList();
  }

  /** Whether calls were left out because they only repeat earlier ones. */
  boolean hasFolded() {
    return folded;
  }

  private Collection<List<Step>> groups() {
    Map<Step.Lineage, Integer> sizes = new HashMap<>();
    steps.forEach(
        step -> step.process().upwards().forEach(one -> sizes.merge(one, 1, Integer::sum)));
    IdentityHashMap<Step, Object> units = new IdentityHashMap<>();
    for (Step step : steps) {
      Optional<Step.Lineage> family =
          step.process()
              .upwards()
              .filter(one -> sizes.getOrDefault(one, 0) <= Program.MAX_CALLS)
              .reduce((inner, outer) -> outer);
      Object unit = family.isPresent() ? family.get() : step.position();
      units.put(step, unit);
      // Processes that only use the same names, as the rounds of a loop do, are not joined by that.
      step.subjects().stream()
          .filter(subject -> family.isEmpty() || subject instanceof Step.Resource)
          .forEach(subject -> join(unit, subject));
    }
    Map<Object, List<Step>> groups = new LinkedHashMap<>();
    for (Step step : steps) {
      groups
          .computeIfAbsent(
              leaderOf(Objects.requireNonNull(units.get(step))), unused -> new ArrayList<>())
          .add(step);
    }
    return groups.values();
  }

  private void join(Object one, Object other) {
    Object leader = leaderOf(other);
    Object follower = leaderOf(one);
    if (!leader.equals(follower)) {
      leaders.put(follower, leader);
    }
  }

  private Object leaderOf(Object member) {
    Object leader = member;
    while (leaders.containsKey(leader)) {
      leader = leaders.get(leader);
    }
    return leader;
  }

  private List<List<Step>> pieces(List<Step> group) {
    List<Step> own = group.size() <= Program.MAX_CALLS ? group : withoutRepeats(group);
    if (withSetUp(own).size() <= Program.MAX_CALLS) {
      return List.of(withSetUp(own));
    }
    List<List<Step>> pieces = new ArrayList<>();
    int from = 0;
    while (from < own.size()) {
      int to = from + 1;
      while (to < own.size() && withSetUp(own.subList(from, to + 1)).size() <= WINDOW) {
        to++;
      }
      pieces.add(withSetUp(own.subList(from, to)));
      // Two pieces share a call, so that each call meets both its neighbours.
      from = to < own.size() && to - from > 2 ? to - 1 : to;
    }
    return pieces;
  }

  private List<Step> withoutRepeats(List<Step> group) {
    Set<Integer> makers =
        group.stream().flatMapToInt(Step::makers).boxed().collect(Collectors.toSet());
    Map<List<Object>, Integer> seen = new HashMap<>();
    List<Step> kept = new ArrayList<>();
    for (Step step : group) {
      List<Object> form =
          List.of(
              step.name(),
              step.errno(),
              step.arguments().stream().filter(part -> !(part instanceof Step.Pointer)).toList());
      if (seen.merge(form, 1, Integer::sum) <= MAX_REPEATS || makers.contains(step.position())) {
        kept.add(step);
      }
    }
    folded |= kept.size() < group.size();
    return kept;
  }

  private List<Step> withSetUp(List<Step> own) {
    NavigableMap<Integer, Step> all = new TreeMap<>();
    own.forEach(step -> addWithMakers(step, all));
    Step first = own.get(0);
    Set<Object> subjects =
        all.values().stream().flatMap(step -> step.subjects().stream()).collect(Collectors.toSet());
    int room = all.size() + MAX_SET_UP;
    for (Step change : changes) {
      if (change.position() >= first.position() || all.size() >= room) {
        break;
      }
      boolean matters =
          CHANGE_THE_PROCESS.contains(change.baseName())
              ? first.process().upwards().anyMatch(change.process()::equals)
              : !Collections.disjoint(subjects, change.subjects());
      if (matters) {
        addWithMakers(change, all);
      }
    }
    return List.copyOf(all.values());
  }

  private void addWithMakers(Step step, Map<Integer, Step> all) {
    Deque<Step> pending = new ArrayDeque<>(List.of(step));
    while (!pending.isEmpty()) {
      Step next = pending.pop();
      if (all.put(next.position(), next) == null) {
        next.makers().mapToObj(byPosition::get).filter(Objects::nonNull).forEach(pending::push);
      }
    }
  }
}
