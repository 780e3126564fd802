package dev.ozz.cli.syz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.Tools;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.compiler.ConstantRequest;
import dev.ozz.syzlang.extract.ConstantExtractor;
import dev.ozz.syzlang.extract.UapiHeaders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ozz syz extract}. */
@Command(
    name = "extract",
    description = "Write the .const file of each description, from a kernel's UAPI headers.")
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
      required = true,
      description = "A kernel tree, never written to.")
  private Path source;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Written> files = new ArrayList<>();
    for (Map.Entry<Path, ConstantExtractor.Extracted> entry : extractAll().entrySet()) {
      ConstantExtractor.Extracted constants = entry.getValue();
      AtomicFiles.write(entry.getKey(), constants.text());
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
  private Map<Path, ConstantExtractor.Extracted> extractAll()
      throws IOException, InterruptedException {
    Map<Path, ConstantExtractor.Extracted> results = new LinkedHashMap<>();
    try (Cache.Workspace scratch = cache().scratch()) {
      List<ConstantRequest> requests = ConstantRequest.forFolder(folder);
      String compiler = Tools.require("gcc").toString();
      ConstantExtractor extractor =
          new ConstantExtractor(new UapiHeaders(source, scratch.dir(), compiler));
      for (ConstantRequest request : requests) {
        progress().step("extracting constants", results.size(), requests.size());
        results.put(Path.of(request.description() + ".const"), extractor.extract(request));
      }
    } catch (SyzlangException e) {
      throw OzzException.badInput(String.valueOf(e.getMessage()), e);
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
