package dev.ozz.syzlang.generate;

/**
 * Two numbers that the kernel compared, as KCOV reports them.
 *
 * @param size their width in bytes
 * @param leftIsConstant whether the left one is in the kernel's code, and so came from no argument
 */
public record Comparison(long left, long right, int size, boolean leftIsConstant) {}
