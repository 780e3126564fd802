package dev.ozz.core.pair;

import dev.ozz.core.vm.Calls;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.List;
import java.util.Optional;

/** A program as the search and triage use it. */
public sealed interface TestProgram {
  static TestProgram of(Program program) {
    return new Parsed(program, Lowering.lower(program));
  }

  Executable executable();

  /** In syzkaller's format. */
  String text();

  List<String> callNames();

  /** How many calls it has. This is also the index of its teardown. */
  default int size() {
    return executable().calls().size();
  }

  /** The name of one of its calls, or of the teardown. */
  default String nameOf(int call) {
    return call == size() ? Calls.TEARDOWN.name() : callNames().get(call);
  }

  /** What it takes to add or remove a call. */
  Optional<Program> parsed();

  /** One whose descriptions are at hand. */
  record Parsed(Program program, Executable executable) implements TestProgram {
    @Override
    public String text() {
      return program.text();
    }

    @Override
    public List<String> callNames() {
      return program.calls().stream().map(call -> call.syscall().name()).toList();
    }

    @Override
    public Optional<Program> parsed() {
      return Optional.of(program);
    }
  }

  /** One that was saved in compiled form, and so runs without descriptions. */
  record Compiled(String text, List<String> callNames, Executable executable)
      implements TestProgram {
    @Override
    public Optional<Program> parsed() {
      return Optional.empty();
    }
  }
}
