package dev.ozz.core.report;

import dev.ozz.syzlang.exec.Executable;

/**
 * A finding with all that its folder holds.
 *
 * @param program in syzkaller's text format, for people
 * @param executable the same program compiled, for replays, which then need no descriptions
 * @param console the kernel's report
 */
public record Dossier(Finding finding, String program, Executable executable, String console) {
  public Dossier with(Finding changed) {
    return new Dossier(changed, program, executable, console);
  }
}
