package dev.ozz.core.programs;

import dev.ozz.syzlang.program.Program;

/**
 * A program to start from.
 *
 * @param name what to call it in messages
 */
public record Seed(String name, Program program) {}
