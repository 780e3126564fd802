package dev.ozz.core.recording;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Runs users' own programs in a guest, and turns the calls that they make into programs. */
public final class Recorder implements AutoCloseable {
  private final JobRunner runner;
  private final Progress progress;

  /**
   * Its guest boots when the first program is recorded. That guest's clock counts instructions, so
   * a program's timeouts do not depend on how slow the host is.
   */
  public Recorder(TargetOpener opener, Target target) {
    this.runner =
        new JobRunner(opener.recordingGuests(target).startExact(), target.sites(), () -> false);
    this.progress = opener.progress();
  }

  /** Tells the user what could not be carried over. Refuses a program of which nothing could. */
  public List<Program> record(CProgram program) {
    progress.status("Recording " + Text.line(program.file().toString()));
    ExecutableCall call =
        Calls.recording(
            program.compressed(), Recording.MAX_CALLS, Recording.MAX_TIME, Recording.MAX_BUSY_TIME);
    JobResult result =
        runner.run(Job.sequential(new Executable(List.of(call), 0), Job.Option.HURRIED));
    Recording recording = new Recording(result.stops());
    List<String> notes = new ArrayList<>(recording.notes());
    runner.crashIn(result).ifPresent(crash -> notes.add("it crashed the kernel: " + crash.title()));
    differences(recording).ifPresent(notes::add);
    String details =
        notes.stream().map(note -> "\n  " + Text.line(note)).collect(Collectors.joining());
    List<Program> programs = recording.programs();
    if (programs.isEmpty()) {
      throw OzzException.badInput(
          "%s made no system call that can be tested.%s".formatted(program.file(), details));
    }
    progress.note(
        "Recorded %s: %d calls%s%s"
            .formatted(
                Text.line(program.file().toString()),
                programs.stream().mapToInt(Program::size).sum(),
                programs.size() > 1 ? " in " + programs.size() + " programs" : "",
                details));
    return programs;
  }

  /** Runs each program once, since a call may have needed something that no recording shows. */
  private Optional<String> differences(Recording recording) {
    Map<String, Integer> failing = new TreeMap<>();
    for (Program program : recording.programs()) {
      List<Step> steps = recording.stepsOf(program);
      List<CallResult> calls = runner.run(Job.sequential(Lowering.lower(program))).calls();
      for (int i = 0; i < steps.size(); i++) {
        if (steps.get(i).errno() == 0 && calls.get(i).errno() != 0) {
          failing.merge(steps.get(i).baseName(), 1, Integer::sum);
        }
      }
    }
    return failing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "these calls succeeded there, and fail when ozz makes them in order: "
                + Omissions.listOf(failing));
  }

  @Override
  public void close() {
    runner.close();
  }
}
