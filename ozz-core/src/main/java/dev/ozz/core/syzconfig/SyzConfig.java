package dev.ozz.core.syzconfig;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.site.Site;
import dev.ozz.syzlang.select.CallFilter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What ozz takes from a config of {@code syz-manager}. Paths in it are relative to the current
 * folder, as they are for that program.
 *
 * @param corpus the manager's {@code corpus.db}, if it has made one
 * @param focus empty for the whole kernel
 * @param notes what the user should be told, such as the keys that ozz ignores
 */
public record SyzConfig(
    Machine machine,
    Calls calls,
    Optional<Path> corpus,
    Optional<Predicate<Site.Frame>> focus,
    CrashFilter crashes,
    List<String> notes) {
  private static final String TARGET = "linux/amd64";
  private static final int LEAST_MIB = 256;
  private static final int MOST_MIB = 3072;

  /** The kernel, and the guests that run it. */
  public record Machine(
      Optional<Path> source,
      String sourceKey,
      Optional<Path> config,
      Optional<Integer> guests,
      Optional<Long> memoryBytes,
      List<String> kernelArguments) {}

  /** Runs a step that uses the value of a key, and names that key if the step refuses it. */
  public static <T> T using(String key, Supplier<T> step) {
    try {
      return OzzException.orBadInput(step);
    } catch (OzzException e) {
      throw e.kind() == OzzException.Kind.BAD_INPUT
          ? OzzException.badInput("\"" + key + "\" of --syz-config: " + e.getMessage(), e)
          : e;
    }
  }

  /** The descriptions, and patterns for the calls among them. */
  public record Calls(
      Optional<Path> descriptions,
      CallFilter.Mode mode,
      List<String> enable,
      List<String> disable,
      List<String> noMutate) {}

  /** The config that asks for nothing. */
  public static SyzConfig none() {
    return of(Keys.empty());
  }

  /** Refuses a file that is no such config, or that is for another target. */
  public static SyzConfig read(Path file) {
    return of(Keys.read(file));
  }

  private static SyzConfig of(Keys root) {
    if (!root.text("target").orElse(TARGET).equals(TARGET)) {
      throw root.wrong("target", TARGET + ", the only one that ozz runs");
    }
    List<String> notes = new ArrayList<>();
    root.text("sandbox")
        .filter(sandbox -> !sandbox.equals("none"))
        .ifPresent(other -> notes.add("programs run in the sandbox none, not in " + other));
    Keys experimental = root.object("experimental");
    Machine machine = machine(root, notes);
    Calls calls = calls(root, experimental);
    Optional<Path> corpus = existing(root.path("workdir"), "corpus.db", notes);
    Optional<Predicate<Site.Frame>> focus = CodeFilter.of(root, experimental);
    CrashFilter crashes = new CrashFilter(root);
    if (!root.unread().isEmpty()) {
      notes.add("ignoring the keys " + String.join(", ", root.unread()));
    }
    return new SyzConfig(
        machine, calls, corpus, focus, crashes, notes.stream().map(Text::line).toList());
  }

  private static Machine machine(Keys root, List<String> notes) {
    Optional<Path> objects = root.path("kernel_obj");
    Keys vm = root.object("vm");
    Optional<Integer> asked = vm.count("mem");
    Optional<Integer> given = asked.map(mib -> Math.max(LEAST_MIB, Math.min(mib, MOST_MIB)));
    if (!given.equals(asked)) {
      notes.add(
          "guests get " + given.orElseThrow() + " MiB, the nearest to vm.mem that ozz allows");
    }
    return new Machine(
        root.path("kernel_src").or(() -> objects),
        root.path("kernel_src").isPresent() ? "kernel_src" : "kernel_obj",
        existing(objects, ".config", notes),
        vm.count("count"),
        given.map(mib -> (long) mib << 20),
        vm.text("cmdline").stream().toList());
  }

  private static Calls calls(Keys root, Keys experimental) {
    String mode = experimental.text("descriptions_mode").orElse("manual");
    if (!List.of("manual", "auto", "any").contains(mode)) {
      throw experimental.wrong("descriptions_mode", "manual, auto or any");
    }
    return new Calls(
        root.path("syzkaller"),
        CallFilter.Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
        root.texts("enable_syscalls"),
        root.texts("disable_syscalls"),
        root.texts("no_mutate_syscalls"));
  }

  private static Optional<Path> existing(Optional<Path> folder, String name, List<String> notes) {
    Optional<Path> file = folder.map(path -> path.resolve(name));
    file.filter(Files::notExists).ifPresent(path -> notes.add("there is no " + path + " to read"));
    return file.filter(path -> !Files.notExists(path));
  }
}
