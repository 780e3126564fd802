package dev.ozz.core.crash;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.site.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds files, lines and inlined frames to a kernel's report, as kernel developers expect them. */
public final class Symbolizer {
  private static final Logger LOG = LoggerFactory.getLogger(Symbolizer.class);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Kernel kernel;

  public Symbolizer(Kernel kernel) {
    this.kernel = kernel;
  }

  /** What cannot be looked up stays as it is: a finding is never lost for want of line numbers. */
  public String annotate(String report) {
    Map<String, List<CodeAddress>> byModule =
        report
            .lines()
            .flatMap(line -> CodeAddress.in(line).stream())
            .filter(address -> !address.isGuess())
            .distinct()
            .collect(Collectors.groupingBy(CodeAddress::module));
    Map<CodeAddress, List<Site.Frame>> chains = new HashMap<>();
    try {
      for (var entry : byModule.entrySet()) {
        chains.putAll(lookUpIn(entry.getKey(), entry.getValue()));
      }
    } catch (OzzException | IOException e) {
      // The end of a campaign interrupts whatever is under way.
      if (!Thread.currentThread().isInterrupted()) {
        LOG.warn("a stack stays without source lines: {}", e.getMessage());
      }
    }
    return report.lines().map(line -> expand(line, chains)).collect(Collectors.joining());
  }

  private static String expand(String line, Map<CodeAddress, List<Site.Frame>> chains) {
    Optional<CodeAddress> address = CodeAddress.in(line);
    List<Site.Frame> chain = address.map(chains::get).orElse(List.of());
    if (chain.isEmpty()) {
      return line + "\n";
    }
    StringBuilder lines = new StringBuilder();
    for (Site.Frame inlined : chain.subList(0, chain.size() - 1)) {
      lines.append(address.orElseThrow().lead()).append(inlined.function());
      lines.append(place(inlined)).append(" [inline]\n");
    }
    return lines + line.stripTrailing() + place(chain.get(chain.size() - 1)) + "\n";
  }

  private static String place(Site.Frame frame) {
    return " " + frame.file() + (frame.line() > 0 ? ":" + frame.line() : "");
  }

  private Map<CodeAddress, List<Site.Frame>> lookUpIn(String module, List<CodeAddress> addresses)
      throws IOException {
    if (module.isEmpty()) {
      return lookUp(kernel.vmlinux(), addresses);
    }
    Optional<Path> object = kernel.moduleObject(module);
    if (object.isEmpty()) {
      return Map.of();
    }
    // Each section of a .ko starts at 0, so an address names one function only after a link.
    Path linked = Files.createTempFile("ozz-module", ".elf");
    try {
      Command.of(
              tool("ld.lld"),
              "--unresolved-symbols=ignore-all",
              "--noinhibit-exec",
              "--entry=0",
              "--output=" + linked,
              object.get().toString())
          .check("linking the module " + module);
      return lookUp(linked, addresses);
    } finally {
      Files.deleteIfExists(linked);
    }
  }

  private Map<CodeAddress, List<Site.Frame>> lookUp(Path object, List<CodeAddress> addresses)
      throws IOException {
    SymbolTable table =
        new SymbolTable(Command.of(tool("llvm-nm"), "--print-size", object.toString()).output());
    List<String> command = new ArrayList<>(List.of(kernel.symbolizer().toString()));
    command.addAll(List.of("--obj=" + object, "--output-style=JSON", "--relativenames"));
    command.add("--no-debuginfod");
    List<CodeAddress> asked = new ArrayList<>();
    for (CodeAddress address : addresses) {
      table
          .find(address.function(), address.size())
          .ifPresent(
              start -> {
                asked.add(address);
                command.add("0x" + Long.toHexString(start + address.instructionOffset()));
              });
    }
    Map<CodeAddress, List<Site.Frame>> chains = new HashMap<>();
    if (!asked.isEmpty()) {
      JsonNode answers = JSON.readTree(Command.of(command).output());
      for (int i = 0; i < asked.size(); i++) {
        chains.put(asked.get(i), chain(answers.path(i).path("Symbol")));
      }
    }
    return chains;
  }

  private List<Site.Frame> chain(JsonNode frames) {
    List<Site.Frame> chain = new ArrayList<>();
    for (JsonNode frame : frames) {
      String file = frame.path("FileName").asText();
      if (file.isEmpty()) {
        return List.of();
      }
      chain.add(
          new Site.Frame(
              inTree(file), frame.path("FunctionName").asText(), frame.path("Line").asInt()));
    }
    return chain;
  }

  /** Modules are compiled in a temporary folder, whose name would mean nothing to a reader. */
  private String inTree(String file) {
    Path path = Path.of(file).normalize();
    if (!path.isAbsolute()) {
      return path.toString();
    }
    int names = path.getNameCount();
    int from = 0;
    while (from < names - 1 && kernel.lines(path.subpath(from, names).toString()).isEmpty()) {
      from++;
    }
    return path.subpath(from, names).toString();
  }

  /** Another tool of the symbolizer's LLVM. */
  private String tool(String name) {
    Path symbolizer = kernel.symbolizer();
    String sibling = String.valueOf(symbolizer.getFileName()).replace("llvm-symbolizer", name);
    return symbolizer.resolveSibling(sibling).toString();
  }
}
