package dev.ozz.core.recording;

import dev.ozz.core.vm.Stop;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.stream.LongStream;

/** What is known of the program's memory around one call, byte by byte. */
final class CallMemory {
  private final Long2IntMap before = new Long2IntOpenHashMap();
  private final Long2IntMap after = new Long2IntOpenHashMap();
  private final LongSet read = new LongOpenHashSet();

  /** {@code seen} is what lay at the arguments when the call began. */
  CallMemory(List<Stop.Range> seen) {
    for (Stop.Range range : seen) {
      for (int i = 0; i < range.bytes().length(); i++) {
        before.put(range.address() + i, range.bytes().charAt(i));
      }
    }
  }

  void add(Stop.Range touched) {
    for (int i = 0; i < touched.bytes().length(); i++) {
      long address = touched.address() + i;
      int value = touched.bytes().charAt(i);
      if (touched.written()) {
        after.put(address, value);
      } else if (!after.containsKey(address) && read.add(address)) {
        before.put(address, value);
      }
    }
  }

  boolean wasRead(long address) {
    return read.contains(address);
  }

  boolean wasWritten(long address) {
    return after.containsKey(address);
  }

  boolean wasTouched(long address) {
    return wasRead(address) || wasWritten(address);
  }

  /** An integer as it was before the call. Unknown bytes are zeros. */
  long before(long address, int size) {
    return integer(before, address, size);
  }

  long after(long address, int size) {
    return integer(after, address, size);
  }

  /** The bytes before the call, one to a character. */
  String bytes(long address, long size) {
    StringBuilder bytes = new StringBuilder();
    for (long i = 0; i < size; i++) {
      bytes.append((char) before(address + i, 1));
    }
    return bytes.toString();
  }

  /** Without its final zero. */
  String string(long address) {
    long size = 0;
    while (before(address + size, 1) != 0) {
      size++;
    }
    return bytes(address, size);
  }

  /** Where the kernel left an integer of this size. */
  LongStream writtenIntegers(int size) {
    return after
        .keySet()
        .longStream()
        .filter(address -> address % size == 0 && wasWritten(address + size - 1))
        .sorted();
  }

  private static long integer(Long2IntMap bytes, long address, int size) {
    long value = 0;
    for (int i = size - 1; i >= 0; i--) {
      value = value << Byte.SIZE | bytes.get(address + i);
    }
    return value;
  }
}
