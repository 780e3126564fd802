package dev.ozz.core.litmus;

import java.util.List;

/**
 * A test as the guest runs it.
 *
 * @param initial the first value of each variable
 * @param threads the body of each, in the C of {@code harness.h}
 * @param slots what makes up the final state: variables by index, and then saved registers
 */
record TranslatedTest(List<Value> initial, List<String> threads, List<Integer> slots) {}
