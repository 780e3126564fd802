package dev.ozz.core.build;

import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.kconfig.ConfigFile;
import dev.ozz.core.kconfig.ConfigRequest;
import dev.ozz.core.kconfig.KbuildGuards;
import dev.ozz.core.kconfig.KconfigSymbols;
import dev.ozz.core.source.PatchedSource;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.source.SourceFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has Kconfig turn a request into a whole {@code .config}, and checks what came of it. */
final class ConfigResolver {
  private static final String CONFIG = "config";
  private static final String NOTES = "notes";

  private final ConfigRequest request;
  private final Kbuild kbuild;
  private final Path config;
  private final KconfigSymbols symbols;
  private final Set<String> builtIn;
  private final ConfigFile tiny;

  private ConfigResolver(
      ConfigRequest request, SourceFiles source, List<String> focus, Kbuild kbuild, Path config)
      throws IOException {
    this.request = request;
    this.kbuild = kbuild;
    this.config = config;
    symbols = new KconfigSymbols(source);
    builtIn = modulesToBuildIn(source, focus);
    // In Linux 6.1, tinyconfig ignores KCONFIG_CONFIG for half of its work.
    tiny = run("tinyconfig", kbuild.tree().resolve(".config"));
  }

  /**
   * Returns the config, and tells the user where it differs from what they asked for.
   *
   * @param focus source files for whose sake a whole config's modules are built in
   */
  static Path resolve(
      BuildContext context,
      KernelSpec spec,
      PatchedSource source,
      ConfigRequest request,
      List<String> focus) {
    String key =
        Hash.of(
            source.identity(file -> file.matches("(?i).*config.*|scripts/.*|Makefile")),
            context.compiler(),
            request.hash(),
            request.wholes().isEmpty() ? "" : focus.toString());
    Path entry =
        context
            .entries()
            .entry(
                CONFIG,
                key,
                "the config",
                dir -> {
                  try (BuildTree tree = BuildTree.open(context, source, spec.preset())) {
                    context.progress().status("Configuring the kernel");
                    Kbuild kbuild =
                        new Kbuild(context, tree.dir(), "the config", spec.source() != null);
                    ConfigResolver resolver =
                        new ConfigResolver(request, source, focus, kbuild, dir.resolve(CONFIG));
                    Files.write(dir.resolve(NOTES), resolver.resolve());
                  }
                });
    new SourceFolder(entry).lines(NOTES).orElse(List.of()).forEach(context.progress()::note);
    return entry.resolve(CONFIG);
  }

  private Set<String> modulesToBuildIn(SourceFiles source, List<String> focus) {
    Map<String, String> asked = request.merged(Set.of());
    KbuildGuards guards = new KbuildGuards(source, symbol -> "y".equals(asked.get(symbol)));
    Stream<String> forFocus =
        focus.stream()
            .map(guards::missing)
            .filter(missing -> missing.stream().allMatch(request::isModuleInAWhole))
            .flatMap(List::stream);
    Stream<String> forFragments =
        request.fragments().stream()
            .flatMap(fragment -> fragment.values().entrySet().stream())
            .filter(option -> !option.getValue().equals(ConfigFile.OFF))
            .map(Map.Entry::getKey);
    return symbols.closure(
        Stream.concat(forFocus, forFragments).toList(), request::isModuleInAWhole);
  }

  /** Returns the notes. */
  private List<String> resolve() throws IOException {
    ConfigFile result = run(request);
    if (!unmetNeeds(result).isEmpty()) {
      throw blame();
    }
    List<String> notes = new ArrayList<>();
    request.wholes().forEach(whole -> notes.addAll(adaptationsOf(whole, result)));
    Map<String, String> asked = request.merged(builtIn);
    for (ConfigFile fragment : request.fragments()) {
      fragment.unmetIn(result).stream()
          .filter(symbol -> fragment.value(symbol).equals(asked.get(symbol)))
          .forEach(symbol -> notes.add(ignored(fragment, symbol, result)));
    }
    return notes;
  }

  private ConfigFile run(ConfigRequest layers) throws IOException {
    Map<String, String> values = new LinkedHashMap<>(tiny.values());
    layers.merged(builtIn).forEach((symbol, value) -> ConfigFile.override(values, symbol, value));
    Files.writeString(config, ConfigFile.format(values));
    return run("olddefconfig", config);
  }

  private ConfigFile run(String target, Path file) throws IOException {
    kbuild.configure(target, file);
    return ConfigFile.parse(CONFIG, Files.readString(file));
  }

  /** A symbol that this version of Linux lacks cannot be asked of it. */
  private List<String> unmetNeeds(ConfigFile result) {
    return request.required().unmetIn(result).stream().filter(symbols.all()::contains).toList();
  }

  /** Finds the first layer that, by way of dependencies, takes away something that ozz needs. */
  private OzzException blame() throws IOException {
    int count = 0;
    List<String> unmet = unmetNeeds(run(request.firstUsers(count)));
    while (unmet.isEmpty()) {
      unmet = unmetNeeds(run(request.firstUsers(++count)));
    }
    String needs =
        unmet.stream()
            .map(symbol -> "`" + ConfigFile.line(symbol, request.required().value(symbol)) + "`")
            .collect(Collectors.joining(", "));
    return count == 0
        ? OzzException.environment(
            "this kernel and compiler do not allow %s, which ozz needs. Use Linux 6.1 or later, and"
                    .formatted(needs)
                + " check the compiler with `ozz doctor`.")
        : OzzException.badInput(
            "%s rules out %s, which ozz needs. Remove the line that conflicts with that."
                .formatted(request.users().get(count - 1).name(), needs));
  }

  private List<String> adaptationsOf(ConfigFile whole, ConfigFile result) {
    List<String> differing =
        Stream.of(request.required(), ConfigRequest.adaptations())
            .flatMap(ours -> ours.values().keySet().stream())
            .filter(symbol -> !whole.value(symbol).equals(result.value(symbol)))
            .map(symbol -> symbol + "=" + result.value(symbol))
            .toList();
    Map<Boolean, List<String>> modules =
        whole.values().keySet().stream()
            .filter(symbol -> whole.value(symbol).equals("m"))
            .collect(Collectors.partitioningBy(s -> result.value(s).equals(ConfigFile.OFF)));
    List<String> kept = modules.getOrDefault(false, List.of());
    return List.of(
        "%s is a whole config. Changed: %s"
            .formatted(whole.name(), differing.isEmpty() ? "nothing" : String.join(" ", differing)),
        "Left out %d of its modules, and built in %d%s"
            .formatted(
                modules.getOrDefault(true, List.of()).size(),
                kept.size(),
                kept.isEmpty() ? "" : ": " + String.join(" ", kept)));
  }

  private String ignored(ConfigFile fragment, String symbol, ConfigFile result) {
    Predicate<String> off = other -> result.value(other).equals(ConfigFile.OFF);
    List<String> lacking =
        symbols.needs(symbol).stream().filter(off).map(other -> "CONFIG_" + other).toList();
    String reason;
    if (!symbols.all().contains(symbol)) {
      reason =
          "this kernel has no such option; the nearest is CONFIG_"
              + String.join("", Text.nearest(symbol, symbols.all(), 1));
    } else if (off.test(symbol) && !lacking.isEmpty()) {
      reason = "it depends on " + String.join(", ", lacking);
    } else {
      reason = "other options force `" + ConfigFile.line(symbol, result.value(symbol)) + "`";
    }
    return "warning: %s: `%s` had no effect: %s"
        .formatted(fragment.name(), ConfigFile.line(symbol, fragment.value(symbol)), reason);
  }
}
