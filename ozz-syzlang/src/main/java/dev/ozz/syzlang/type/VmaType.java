package dev.ozz.syzlang.type;

/** A pointer to whole pages, with no content. */
public record VmaType(Bounds pages, boolean optional) implements Type {
  public static final int PAGE_BYTES = 4096;

  @Override
  public long size() {
    return POINTER_BYTES;
  }

  @Override
  public int alignment() {
    return POINTER_BYTES;
  }
}
