package dev.ozz.core.vm;

import it.unimi.dsi.fastutil.ints.IntList;

/**
 * What a range of the program's memory held.
 *
 * @param words its bytes, four at a time, and zeros up to a multiple of eight
 */
public record UserMemory(long address, IntList words) {
  /** What the kernel's new memory holds, until something is stored there. */
  public static final int POISON = Protocol.POISON * 0x01010101;
}
