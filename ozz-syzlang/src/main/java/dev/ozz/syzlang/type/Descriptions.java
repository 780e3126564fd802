package dev.ozz.syzlang.type;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A compiled folder of descriptions, for Linux on amd64. */
public final class Descriptions {
  public static final String ARCHITECTURE = "amd64";

  private final String origin;
  private final int files;
  private final List<Syscall> calls;
  private final Map<String, Syscall> callsByName = new HashMap<>();
  private final SortedMap<String, String> dropped;
  private final List<Resource> resources;
  private final List<CompositeType> composites;

  public Descriptions(
      String origin,
      int files,
      List<Syscall> calls,
      Map<String, String> dropped,
      List<Resource> resources,
      List<CompositeType> composites) {
    this.origin = origin;
    this.files = files;
    this.calls = List.copyOf(calls);
    this.dropped = Collections.unmodifiableSortedMap(new TreeMap<>(dropped));
    this.resources = List.copyOf(resources);
    this.composites = List.copyOf(composites);
    calls.forEach(call -> callsByName.put(call.name(), call));
  }

  /** Where they were read, as words for a message: "the descriptions in /some/folder". */
  public String origin() {
    return origin;
  }

  /** How many description files apply to amd64. */
  public int files() {
    return files;
  }

  public List<Syscall> calls() {
    return calls;
  }

  /** The call of this full name. */
  public Optional<Syscall> call(String name) {
    return Optional.ofNullable(callsByName.get(name));
  }

  /** Calls that lack a constant, each with its file, its line and that constant. */
  public Map<String, String> dropped() {
    return dropped;
  }

  public List<Resource> resources() {
    return resources;
  }

  /** The declared structs and unions, without templates. */
  public List<CompositeType> composites() {
    return composites;
  }
}
