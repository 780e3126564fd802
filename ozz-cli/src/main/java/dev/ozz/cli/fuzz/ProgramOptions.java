package dev.ozz.cli.fuzz;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.vm.Calls;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Syscall;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The descriptions that programs are written against. */
final class ProgramOptions {
  @Option(
      names = "--descriptions",
      paramLabel = "DIR",
      description = "Syzlang descriptions, or a syzkaller checkout. Default: the embedded ones.")
  private @Nullable Path folder;

  CallSelection select(List<String> enable, List<String> disable) {
    return orBadInput(
        () ->
            CallSelection.of(descriptions(), new CallFilter(enable, disable, Calls.pseudoCalls())));
  }

  Program read(Path file, Progress progress) {
    ParsedProgram parsed =
        orBadInput(() -> new ProgramParser(descriptions(), ProgramParser.Mode.LENIENT).parse(file));
    parsed.repairs().forEach(repair -> progress.note("warning: " + repair));
    if (parsed.program().size() == 0) {
      throw OzzException.badInput(file + " has no calls. Write one call on each line.");
    }
    for (Call call : parsed.program().calls()) {
      Syscall syscall = call.syscall();
      if (syscall.isPseudo() && !Calls.pseudoCalls().contains(syscall.baseName())) {
        throw OzzException.badInput(
            "%s uses %s, which ozz cannot run. Replace it with plain system calls."
                .formatted(file, syscall.baseName()));
      }
    }
    return parsed.program();
  }

  private Descriptions descriptions() {
    return folder == null ? DescriptionLoader.embedded() : DescriptionLoader.load(folder);
  }

  private static <T> T orBadInput(Supplier<T> step) {
    try {
      return step.get();
    } catch (SyzlangException e) {
      throw OzzException.badInput(String.valueOf(e.getMessage()), e);
    }
  }
}
