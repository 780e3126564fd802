package dev.ozz.core.recording;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a recorded program has memory. Its processes are taken to share one address space. */
final class AddressSpace {
  static final long PAGE = 4096;

  private static final Pattern MAPS_LINE =
      Pattern.compile("(?m)^([0-7]\\p{XDigit}{0,11}|\\p{XDigit}{1,11})-(\\p{XDigit}{1,12}) (.*)");
  private static final long STACK_BYTES = 8 << 20;
  private static final long HEAP_BYTES = 64 << 20;

  /** The end of each range by its start. Ranges do not touch. */
  private final NavigableMap<Long, Long> ranges = new TreeMap<>();

  private final NavigableMap<Long, Mapping> mappings = new TreeMap<>();

  private record Mapping(long end, Step.Resource resource) {}

  static long pageOf(long address) {
    return address & -PAGE;
  }

  static long pageAfter(long address) {
    return pageOf(address + PAGE - 1);
  }

  /** Takes the text of {@code /proc/PID/maps}. */
  void addMaps(String maps) {
    for (MatchResult line : MAPS_LINE.matcher(maps).results().toList()) {
      long start = Long.parseLong(line.group(1), 16);
      long end = Long.parseLong(line.group(2), 16);
      add(line.group(3).endsWith("[stack]") ? end - STACK_BYTES : start, end);
    }
  }

  void addHeap(long start) {
    add(start, start + HEAP_BYTES);
  }

  void add(long from, long to) {
    long start = from;
    long end = to;
    for (Map.Entry<Long, Long> near = ranges.floorEntry(end);
        near != null && near.getValue() >= start;
        near = ranges.floorEntry(end)) {
      start = Math.min(start, near.getKey());
      end = Math.max(end, near.getValue());
      ranges.remove(near.getKey());
    }
    ranges.put(start, end);
  }

  boolean holds(long address) {
    Map.Entry<Long, Long> range = ranges.floorEntry(address);
    return range != null && address < range.getValue();
  }

  /** The end of each range by its start. */
  NavigableMap<Long, Long> ranges() {
    return ranges;
  }

  /** Notes new pages. {@code resource} is null if the call that mapped them is left out. */
  void map(long start, long size, Step.@Nullable Resource resource) {
    add(start, pageAfter(start + size));
    mappings.subMap(start, start + size).clear();
    if (resource != null) {
      mappings.put(start, new Mapping(pageAfter(start + size), resource));
    }
  }

  Optional<Step.Resource> mappingAt(long address) {
    return Optional.ofNullable(mappings.floorEntry(address))
        .map(Map.Entry::getValue)
        .filter(mapping -> address < mapping.end())
        .map(Mapping::resource);
  }
}
