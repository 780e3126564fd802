package dev.ozz.core.vm;

import java.nio.charset.StandardCharsets;

/** The last that a process has printed, bounded so that a flood costs no memory. */
final class Transcript {
  private final byte[] ring;
  private long written;

  Transcript(int capacity) {
    ring = new byte[capacity];
  }

  synchronized void append(byte value) {
    ring[(int) (written++ % ring.length)] = value;
  }

  synchronized void clear() {
    written = 0;
  }

  synchronized String text() {
    byte[] bytes = new byte[(int) Math.min(written, ring.length)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = ring[(int) ((written - bytes.length + i) % ring.length)];
    }
    return new String(bytes, StandardCharsets.UTF_8).replace("\r", "");
  }
}
