package dev.ozz.syzlang.type;

/** Which way data flows between a program and the kernel. */
public enum Direction {
  IN,
  OUT,
  INOUT
}
