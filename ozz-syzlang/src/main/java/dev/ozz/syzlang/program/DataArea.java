package dev.ozz.syzlang.program;

import dev.ozz.syzlang.exec.Executable;
import java.util.Map;
import java.util.TreeMap;

/** Tracks which parts of the data area a program uses, and finds room in the rest. */
public final class DataArea {
  /** The address that stands for the start of the area in a program's text. */
  public static final long WRITTEN_BASE = 0x7f00_0000_0000L;

  private static final int STEP = 64;

  /** The end of each used range, by its start. Ranges neither touch nor overlap. */
  private final TreeMap<Long, Long> used = new TreeMap<>();

  /** Whether so many bytes at this offset lie inside the area. */
  public static boolean contains(long offset, long bytes) {
    return offset >= 0
        && offset < Executable.DATA_BYTES
        && bytes >= 0
        && bytes <= Executable.DATA_BYTES - offset;
  }

  /** Notes the memory that a call uses. */
  public void reserve(Call call) {
    call.arguments().forEach(this::reserve);
  }

  private void reserve(Value value) {
    if (value instanceof Value.Pointer pointer && pointer.offset() != Value.Pointer.UNPLACED) {
      reserve(pointer.offset(), pointer.target().size());
    } else if (value instanceof Value.Pages pages) {
      reserve(pages.offset(), pages.bytes());
    }
    value.parts().forEach(this::reserve);
  }

  private void reserve(long offset, long bytes) {
    long start = offset / STEP * STEP;
    long end = (offset + Math.max(bytes, 1) + STEP - 1) / STEP * STEP;
    for (Map.Entry<Long, Long> near = used.floorEntry(end);
        near != null && near.getValue() >= start;
        near = used.floorEntry(end)) {
      start = Math.min(start, near.getKey());
      end = Math.max(end, near.getValue());
      used.remove(near.getKey());
    }
    used.put(start, end);
  }

  /** Gives room to each target that has none, or that has outgrown the end of the area. */
  public Call place(Call call) {
    return call.rewrite(
        place -> {
          if (!(place.value() instanceof Value.Pointer pointer)) {
            return place.value();
          }
          long bytes = pointer.target().size();
          if (contains(pointer.offset(), bytes)) {
            return pointer;
          }
          if (!contains(0, bytes)) {
            return new Value.SpecialPointer(pointer.type(), 0);
          }
          long offset = firstFit(bytes, Math.max(STEP, pointer.target().type().alignment()));
          reserve(offset, bytes);
          return new Value.Pointer(pointer.type(), offset, pointer.target());
        });
  }

  /** Objects may overlap, so a full area starts again at 0. */
  private long firstFit(long bytes, long alignment) {
    long offset = 0;
    for (Map.Entry<Long, Long> range : used.entrySet()) {
      if (offset + Math.max(bytes, 1) <= range.getKey()) {
        break;
      }
      offset = (range.getValue() + alignment - 1) / alignment * alignment;
    }
    return contains(offset, bytes) ? offset : 0;
  }
}
