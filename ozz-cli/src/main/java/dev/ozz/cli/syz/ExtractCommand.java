package dev.ozz.cli.syz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelHeaders;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.programs.ConstantExtractor;
import dev.ozz.syzlang.compiler.ConstantRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ozz syz extract}. */
@Command(
    name = "extract",
    description =
        "Write the .const file of each description, from the headers of a kernel and its modules.")
final class ExtractCommand extends OzzCommand {
  record Written(Path file, int constants, List<String> undefined) {}

  record Result(List<Written> files) {}

  @Option(
      names = "--descriptions",
      paramLabel = "DIR",
      required = true,
      description = "The folder of descriptions. Its .const files are replaced.")
  private Path folder;

  @Option(
      names = "--source",
      paramLabel = "DIR",
      description = "A kernel tree or tar archive, never written to. Default: Linux 6.12.")
  private @Nullable Path source;

  @Option(
      names = "--module",
      paramLabel = "DIR",
      description = "A module whose headers the descriptions include. Repeatable.")
  private List<Path> modules = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    List<Written> files = new ArrayList<>();
    for (Map.Entry<Path, ConstantExtractor.Extracted> entry : extractAll().entrySet()) {
      ConstantExtractor.Extracted constants = entry.getValue();
      AtomicFiles.write(entry.getKey(), constants.text());
      constants
          .headersLeftOut()
          .forEach(
              header ->
                  progress()
                      .note(
                          "warning: "
                              + entry.getKey()
                              + " is without <"
                              + header
                              + ">, which this kernel lacks or cannot compile"));
      files.add(new Written(entry.getKey(), constants.defined(), constants.undefined()));
    }
    if (json()) {
      printJson(new Result(files));
    } else {
      files.forEach(this::print);
    }
    return ExitCode.OK;
  }

  /** Nothing is written until all files have succeeded, so a folder never mixes two kernels. */
  private Map<Path, ConstantExtractor.Extracted> extractAll() throws IOException {
    List<ConstantRequest> requests =
        OzzException.orBadInput(() -> ConstantRequest.forFolder(folder));
    KernelSpec spec =
        new KernelSpec(source, KernelSpec.DEFAULT_PRESET, List.of(), List.of(), List.of(), modules);
    Map<Path, ConstantExtractor.Extracted> results = new ConcurrentSkipListMap<>();
    try (KernelHeaders headers = new KernelBuilder(cache(), progress()).plan(spec).headers()) {
      // syzkaller follows the newest kernel, so it names headers that older ones lack.
      boolean checkout =
          requests.stream()
              .allMatch(
                  one ->
                      one.description()
                          .toAbsolutePath()
                          .normalize()
                          .resolveSibling("")
                          .endsWith("sys/linux"));
      ConstantExtractor extractor = new ConstantExtractor(headers, checkout);
      requests.parallelStream()
          .forEach(
              request -> {
                results.put(Path.of(request.description() + ".const"), extractor.extract(request));
                progress().step("extracting constants", results.size(), requests.size());
              });
    }
    return results;
  }

  private void print(Written written) {
    String undefined =
        written.undefined().isEmpty()
            ? ""
            : "; undefined: " + String.join(", ", written.undefined());
    out()
        .println(Text.line(written.file() + ": " + written.constants() + " constants" + undefined));
  }
}
