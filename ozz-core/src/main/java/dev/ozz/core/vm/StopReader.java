package dev.ozz.core.vm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Reads the two logs of a recording. A program may have damaged them, so all is bounded. */
final class StopReader {
  private StopReader() {}

  static List<Stop> read(long[] stopWords, long[] memoryWords) {
    ByteBuffer log = bytesOf(stopWords);
    ByteBuffer memory = bytesOf(memoryWords);
    List<Stop> stops = new ArrayList<>();
    while (log.remaining() >= Protocol.SIZEOF_STOP) {
      ByteBuffer stop = take(log, Protocol.SIZEOF_STOP);
      long kind = stop.getLong(Protocol.STOP_KIND);
      if (kind < 0 || kind >= Stop.Kind.values().length) {
        break;
      }
      LongList arguments = new LongArrayList();
      for (int at = Protocol.STOP_ARGUMENTS; at < Protocol.STOP_LOGGED; at += Long.BYTES) {
        arguments.add(stop.getLong(at));
      }
      long logged = stop.getLong(Protocol.STOP_LOGGED) * Long.BYTES;
      stops.add(
          new Stop(
              ResultReader.constant(Stop.Kind.values(), kind),
              (int) stop.getLong(Protocol.STOP_TASK),
              stop.getLong(Protocol.STOP_THREAD),
              stop.getLong(Protocol.STOP_VALUE),
              arguments,
              ranges(take(log, stop.getLong(Protocol.STOP_RANGE_WORDS) * Long.BYTES)),
              ranges(take(memory, logged - memory.position()))));
    }
    if (memory.hasRemaining()) {
      // The kernel crashed, and these are the accesses of the calls that were under way.
      stops.add(new Stop(Stop.Kind.STORED, 0, 0, 0, LongList.of(), List.of(), ranges(memory)));
    }
    return stops;
  }

  private static List<Stop.Range> ranges(ByteBuffer log) {
    List<Stop.Range> ranges = new ArrayList<>();
    while (log.remaining() >= Protocol.SIZEOF_USER_RANGE) {
      ByteBuffer range = take(log, Protocol.SIZEOF_USER_RANGE);
      long size = range.getLong(Protocol.USER_RANGE_SIZE);
      ranges.add(
          new Stop.Range(
              range.getLong(Protocol.USER_RANGE_THREAD),
              range.getLong(Protocol.USER_RANGE_ADDRESS),
              range.getLong(Protocol.USER_RANGE_WRITTEN) != 0,
              ISO_8859_1.decode(take(log, size)).toString()));
      take(log, Math.floorMod(-size, Long.BYTES));
    }
    return ranges;
  }

  private static ByteBuffer take(ByteBuffer from, long wanted) {
    int size = (int) Math.max(0, Math.min(wanted, from.remaining()));
    ByteBuffer part = from.slice(from.position(), size).order(ByteOrder.LITTLE_ENDIAN);
    from.position(from.position() + size);
    return part;
  }

  private static ByteBuffer bytesOf(long[] words) {
    ByteBuffer bytes =
        ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words);
    return bytes;
  }
}
