package dev.ozz.core.programs;

import dev.ozz.core.base.Progress;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.recording.CProgram;
import dev.ozz.core.recording.Recorder;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file that the user wants run. What is wrong with it shows before a kernel is built. */
public final class ProgramFile {
  private final Path file;
  private final List<Program> parsed;
  private @Nullable CProgram compiled;

  /** Reads it if it is Syzlang. */
  public ProgramFile(Path file, DescriptionSource descriptions, Progress progress) {
    this.file = file;
    this.parsed = CProgram.isOne(file) ? List.of() : List.of(descriptions.read(file, progress));
  }

  /** Compiles it if it is C. */
  public void prepareFor(KernelPlan plan) {
    if (parsed.isEmpty()) {
      compiled = CProgram.read(file, plan.programCompiler());
    }
  }

  /** Its one program, or those that a recording on the target's kernel gives. */
  public List<Program> programs(TargetOpener opener, Target target) {
    if (compiled == null) {
      return parsed;
    }
    try (Recorder recorder = new Recorder(opener, target)) {
      return recorder.record(compiled);
    }
  }
}
