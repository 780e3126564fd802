package dev.ozz.core.recording;

import dev.ozz.core.vm.Stop;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The threads and processes of a recording, with the descriptors that each has open. */
final class Tasks {
  private final Map<Integer, Stop> births = new HashMap<>();
  private final Map<Integer, Group> processes = new HashMap<>();
  private final Set<Step.Resource> inherited = new HashSet<>();

  /** What the threads of a process share. */
  record Group(Step.Lineage lineage, Map<Integer, Step.Resource> descriptors) {}

  Tasks(List<Stop> stops) {
    stops.stream()
        .filter(stop -> stop.kind() == Stop.Kind.NEW_THREAD || stop.kind() == Stop.Kind.NEW_PROCESS)
        .filter(stop -> stop.value() > stop.task())
        .forEach(stop -> births.put((int) stop.value(), stop));
  }

  /** A child may stop before its parent has told of it, so either sight makes it. */
  Group of(int task) {
    Group known = processes.get(task);
    if (known != null) {
      return known;
    }
    Stop birth = births.get(task);
    Group process = new Group(new Step.Lineage(task, null), new HashMap<>());
    if (birth != null && birth.kind() == Stop.Kind.NEW_THREAD) {
      process = of(birth.task());
    } else if (birth != null) {
      Group parent = of(birth.task());
      inherited.addAll(parent.descriptors().values());
      process =
          new Group(new Step.Lineage(task, parent.lineage()), new HashMap<>(parent.descriptors()));
    }
    processes.put(task, process);
    return process;
  }

  boolean isHeld(Step.Resource descriptor) {
    return processes.values().stream().anyMatch(one -> one.descriptors().containsValue(descriptor));
  }

  /** Returns the descriptors that it was the last to hold, of those that processes shared. */
  List<Step.Resource> end(int task) {
    Group process = of(task);
    if (process.lineage().id() != task || process.lineage().parent() == null) {
      return List.of();
    }
    List<Step.Resource> held = List.copyOf(process.descriptors().values());
    process.descriptors().clear();
    return held.stream().filter(one -> inherited.contains(one) && !isHeld(one)).toList();
  }
}
