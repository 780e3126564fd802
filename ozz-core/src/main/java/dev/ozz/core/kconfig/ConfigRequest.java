package dev.ozz.core.kconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.core.base.Hash;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.OzzException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The layers that go on top of {@code tinyconfig}, before Kconfig has had its say. */
public record ConfigRequest(ConfigFile required, List<ConfigFile> presets, List<ConfigFile> users) {
  /** Each goes on top of those before it. */
  public static final List<String> PRESETS = List.of("smoke", "full", "wide");

  private static final String REQUIRED = "required";
  private static final String SUFFIX = ".config";

  public static ConfigRequest of(String preset, List<Path> configs, NativeSources kernel) {
    NativeSources files = kernel.under("presets");
    if (!PRESETS.contains(preset)) {
      throw OzzException.badInput(
          "there is no preset '%s'. Choose one of %s."
              .formatted(preset, String.join(", ", PRESETS)));
    }
    List<String> layers = PRESETS.subList(0, PRESETS.indexOf(preset) + 1);
    ConfigRequest request =
        new ConfigRequest(
            preset(files, REQUIRED),
            layers.stream().map(name -> preset(files, name)).toList(),
            configs.stream().map(ConfigFile::read).toList());
    request.fragments().forEach(request::refuseConflicts);
    return request;
  }

  private static ConfigFile preset(NativeSources files, String name) {
    return ConfigFile.parse("the " + name + " preset", files.text(name + SUFFIX));
  }

  /** What ozz changes in a whole config, besides the required options. */
  public static ConfigFile adaptations() {
    try (InputStream in = ConfigRequest.class.getResourceAsStream("whole.config")) {
      return ConfigFile.parse("ozz", new String(Objects.requireNonNull(in).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<ConfigFile> fragments() {
    return users.stream().filter(file -> !file.whole()).toList();
  }

  public List<ConfigFile> wholes() {
    return users.stream().filter(ConfigFile::whole).toList();
  }

  public boolean isModuleInAWhole(String symbol) {
    return wholes().stream().anyMatch(whole -> whole.value(symbol).equals("m"));
  }

  /** The same request with only the first {@code count} of the user's files. */
  public ConfigRequest firstUsers(int count) {
    return new ConfigRequest(required, presets, users.subList(0, count));
  }

  /** The messages of a resolved config name the user's files, so the names count too. */
  public String hash() {
    Hash hash = new Hash().add(ConfigFile.format(merged(Set.of())));
    users.forEach(file -> hash.add(file.toString()));
    return hash.hex();
  }

  /** All layers as one. Of a whole config's modules, only {@code builtIn} are kept. */
  public Map<String, String> merged(Set<String> builtIn) {
    List<Map<String, String>> layers = new ArrayList<>();
    presets.forEach(preset -> layers.add(preset.values()));
    for (ConfigFile user : users) {
      if (user.whole()) {
        layers.add(withoutModules(user, builtIn));
        layers.add(adaptations().values());
      } else {
        layers.add(user.values());
      }
    }
    layers.add(required.values());
    Map<String, String> merged = new LinkedHashMap<>();
    layers.forEach(layer -> layer.forEach((k, v) -> ConfigFile.override(merged, k, v)));
    // Linux 6.12 does not link with networking but no TCP/IP.
    if ("y".equals(merged.get("NET"))) {
      merged.putIfAbsent("INET", "y");
    }
    return merged;
  }

  private Map<String, String> withoutModules(ConfigFile whole, Set<String> builtIn) {
    Map<String, String> values = new LinkedHashMap<>(whole.values());
    values.replaceAll(
        (symbol, value) -> {
          if (!value.equals("m")) {
            return value;
          }
          boolean wanted = presets.stream().anyMatch(preset -> preset.value(symbol).equals("y"));
          return wanted || builtIn.contains(symbol) ? "y" : ConfigFile.OFF;
        });
    return values;
  }

  private void refuseConflicts(ConfigFile fragment) {
    for (String symbol : fragment.unmetIn(required)) {
      if (required.values().containsKey(symbol)) {
        throw OzzException.badInput(
            "%s has `%s`, but ozz needs `%s`. Remove that line from the fragment."
                .formatted(
                    fragment.name(),
                    ConfigFile.line(symbol, fragment.value(symbol)),
                    ConfigFile.line(symbol, required.value(symbol))));
      }
    }
  }
}
