package dev.ozz.core.report;

import dev.ozz.core.pair.TestProgram;
import dev.ozz.syzlang.exec.Executable;
import org.jspecify.annotations.Nullable;

/**
 * A finding with all that its folder holds.
 *
 * @param program in syzkaller's text format, for people
 * @param executable the same program compiled, for replays, which then need no descriptions
 * @param console the kernel's report
 * @param pattern the C litmus test of a missing barrier
 * @param repro a C program that makes the same calls without ozz
 */
public record FullFinding(
    Finding finding,
    String program,
    Executable executable,
    String console,
    @Nullable String pattern,
    @Nullable String repro) {
  public FullFinding(Finding finding, String program, Executable executable, String console) {
    this(finding, program, executable, console, null, null);
  }

  public FullFinding withPattern(@Nullable String litmus) {
    return new FullFinding(finding, program, executable, console, litmus, repro);
  }

  public FullFinding withRepro(@Nullable String text) {
    return new FullFinding(finding, program, executable, console, pattern, text);
  }

  public TestProgram compiled() {
    return new TestProgram.Compiled(program, finding.calls(), executable);
  }

  public FullFinding with(Finding changed) {
    return new FullFinding(changed, program, executable, console, pattern, repro);
  }
}
