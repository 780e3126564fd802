package dev.ozz.core.programs;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.recording.CProgram;
import dev.ozz.core.recording.Recorder;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What the user has given to start from.
 *
 * @param unrecorded the C and ELF files, which give their programs only on a kernel
 */
public record Seeds(List<Seed> parsed, List<Path> unrecorded) {
  /** All of them. A file that cannot be compiled or recorded is skipped, with its reason. */
  public List<Seed> on(KernelPlan plan, TargetOpener opener, Target target) {
    if (unrecorded.isEmpty()) {
      return parsed;
    }
    List<Seed> all = new ArrayList<>(parsed);
    try (Recorder recorder = new Recorder(opener, target)) {
      for (Path file : unrecorded) {
        try {
          List<Program> programs = recorder.record(CProgram.read(file, plan.programCompiler()));
          for (int i = 0; i < programs.size(); i++) {
            all.add(new Seed(file + (programs.size() > 1 ? ":" + (i + 1) : ""), programs.get(i)));
          }
        } catch (OzzException e) {
          if (e.kind() != OzzException.Kind.BAD_INPUT) {
            throw e;
          }
          opener.progress().note("skipped a seed: " + Text.clean(String.valueOf(e.getMessage())));
        }
      }
    }
    return all;
  }
}
