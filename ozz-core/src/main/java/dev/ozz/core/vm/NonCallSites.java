package dev.ozz.core.vm;

import dev.ozz.core.model.Event;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.util.ArrayList;
import java.util.List;

/** The code that interrupts and kernel threads run, which no call's profile shows. */
public final class NonCallSites {
  private NonCallSites() {}

  /** One event for each site that they ran during the program, or just after it. */
  public static List<Event> during(Executable program, Guest guest) {
    List<ExecutableCall> calls = new ArrayList<>(List.of(Calls.routine("ozzwatch", 0, 0, 0)));
    calls.addAll(program.calls());
    int last = calls.size();
    calls.add(Calls.routine("ozzfound", last, 0, 0));
    return guest
        .run(Job.sequential(new Executable(calls, program.slots())))
        .calls()
        .get(last)
        .events();
  }
}
