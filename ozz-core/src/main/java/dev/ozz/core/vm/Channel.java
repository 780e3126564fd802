package dev.ozz.core.vm;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The memory that host and guest share. The guest can write all of it at any time. */
final class Channel implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Channel.class);
  private static final VarHandle WORDS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ByteBuffer memory;

  Channel(ByteBuffer memory) {
    this.memory = memory.order(ByteOrder.LITTLE_ENDIAN);
  }

  static Channel map(Path guestMemory, long base) throws IOException {
    try (FileChannel file =
        FileChannel.open(guestMemory, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return new Channel(file.map(FileChannel.MapMode.READ_WRITE, base, Protocol.CHANNEL_BYTES));
    }
  }

  long get(int offset) {
    return memory.getLong(offset);
  }

  long[] get(int offset, int count) {
    long[] words = new long[count];
    slice(offset, count).asLongBuffer().get(words);
    return words;
  }

  void put(int offset, long... words) {
    slice(offset, words.length).asLongBuffer().put(words);
  }

  void clear(int offset, int bytes) {
    memory.put(offset, new byte[bytes]);
  }

  /** For the words that both sides watch. */
  long acquire(int offset) {
    return (long) WORDS.getVolatile(memory, offset);
  }

  void release(int offset, long value) {
    WORDS.setVolatile(memory, offset, value);
  }

  private ByteBuffer slice(int offset, int words) {
    return memory.slice(offset, words * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A mapping keeps all of a dead guest's memory alive, so it cannot wait for the collector. */
  @Override
  public void close() {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      unsafe.getMethod("invokeCleaner", ByteBuffer.class).invoke(instance.get(null), memory);
    } catch (ReflectiveOperationException e) {
      LOG.debug("the channel stays mapped until it is collected", e);
    }
  }
}
