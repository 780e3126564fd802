package dev.ozz.core.programs;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.syzconfig.SyzConfig;
import dev.ozz.core.vm.Calls;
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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The descriptions that programs are written against.
 *
 * @param folders as {@link DescriptionLoader#load(List)} takes them
 */
public record DescriptionSource(List<Path> folders) {
  /** The flags win over the config, but all that either disables is off. */
  public CallSelection select(
      List<String> enable, List<String> disable, SyzConfig.Calls config, KernelSpec kernel) {
    CallFilter filter =
        filterOf(
                enable.isEmpty() ? config.enable() : enable,
                Stream.concat(disable.stream(), config.disable().stream()).toList())
            .withMode(config.mode());
    Supplier<Descriptions> load = () -> descriptionsFor(kernel);
    Descriptions all =
        config.descriptions().map(List::of).equals(Optional.of(folders))
            ? SyzConfig.using("syzkaller", load)
            : OzzException.orBadInput(load);
    if (enable.isEmpty()) {
      SyzConfig.using(
          "enable_syscalls", () -> filterOf(config.enable(), List.of()).checkPatterns(all));
    }
    SyzConfig.using(
        "disable_syscalls", () -> filterOf(List.of(), config.disable()).checkPatterns(all));
    return OzzException.orBadInput(() -> CallSelection.of(all, filter));
  }

  private static CallFilter filterOf(List<String> enable, List<String> disable) {
    return new CallFilter(enable, disable, Calls.pseudoCalls());
  }

  /** Every call that ozz can run. */
  public CallSelection selectAll(KernelSpec kernel) {
    return select(List.of(), List.of(), SyzConfig.none().calls(), kernel);
  }

  /** A preset on its own gets only its own part of the embedded descriptions. */
  private Descriptions descriptionsFor(KernelSpec kernel) {
    return switch (areEmbeddedForPreset(kernel) ? kernel.preset() : "") {
      case "smoke" -> DescriptionLoader.embedded();
      case "full" -> DescriptionLoader.embeddedFull();
      default -> descriptions();
    };
  }

  private boolean areEmbeddedForPreset(KernelSpec kernel) {
    return folders.stream().allMatch(DescriptionLoader.BUILTIN::equals)
        && kernel.configs().isEmpty();
  }

  /** Whether these are the smoke preset's own descriptions, which need no probing there. */
  public boolean areMadeFor(KernelSpec kernel) {
    return areEmbeddedForPreset(kernel) && kernel.preset().equals(KernelSpec.DEFAULT_PRESET);
  }

  public static Set<Syscall> matching(List<String> patterns, Descriptions descriptions) {
    Set<Syscall> calls = new HashSet<>();
    for (String pattern : patterns) {
      List<Syscall> named =
          descriptions.calls().stream()
              .filter(call -> CallFilter.matches(pattern, call.name()))
              .toList();
      if (named.isEmpty()) {
        throw OzzException.badInput(
            "'%s' matches no call in %s. Give a call's name, or a prefix and a final *."
                .formatted(Text.line(pattern), descriptions.origin()));
      }
      calls.addAll(named);
    }
    return calls;
  }

  public Program read(Path file, Progress progress) {
    ParsedProgram parsed =
        OzzException.orBadInput(
            () -> new ProgramParser(descriptions(), ProgramParser.Mode.LENIENT).parse(file));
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

  public Descriptions descriptions() {
    return DescriptionLoader.load(folders);
  }
}
