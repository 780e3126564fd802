package dev.ozz.syzlang.text;

import dev.ozz.syzlang.program.Program;
import java.util.List;
import java.util.Set;

/**
 * A program, and what else its text held.
 *
 * @param repairs what a lenient reading mended, each with its source and line
 * @param comments the comment after each call, or an empty string
 * @param requirements the words of its {@code # requires:} lines
 */
public record ParsedProgram(
    Program program, List<String> repairs, List<String> comments, Set<String> requirements) {
  public ParsedProgram {
    repairs = List.copyOf(repairs);
    comments = List.copyOf(comments);
    requirements = Set.copyOf(requirements);
  }
}
