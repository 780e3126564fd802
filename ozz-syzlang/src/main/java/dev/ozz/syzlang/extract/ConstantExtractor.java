package dev.ozz.syzlang.extract;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.compiler.ConstantRequest;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks the C compiler for the constants of a description file. */
public final class ConstantExtractor {
  /** Each constant is printed on a line of this imaginary file, so that errors name it. */
  private static final String LIST = "constants";

  private static final Pattern FAILED_LINE =
      Pattern.compile("^" + LIST + ":(\\d+):\\d+: (error|note: in expansion)", Pattern.MULTILINE);

  /**
   * The constants of one description file.
   *
   * @param text the content of its {@code .const} file
   * @param undefined the names that the headers do not define
   */
  public record Extracted(String text, int defined, List<String> undefined) {}

  private final UapiHeaders headers;

  public ConstantExtractor(UapiHeaders headers) {
    this.headers = headers;
  }

  /** Compiles until every name that the compiler refuses has been set aside. */
  public Extracted extract(ConstantRequest request) throws IOException, InterruptedException {
    List<String> names = new ArrayList<>(request.names());
    UapiHeaders.Outcome outcome = headers.run(source(request, names), request.includeFolders());
    while (!outcome.succeeded()) {
      Set<String> refused = new HashSet<>();
      Matcher failure = FAILED_LINE.matcher(outcome.output());
      while (failure.find()) {
        int index = Integer.parseInt(failure.group(1)) - 1;
        refused.addAll(
            names.subList(Math.min(index, names.size()), Math.min(index + 1, names.size())));
      }
      if (!names.removeAll(refused)) {
        String error =
            outcome.output().lines().filter(line -> line.contains("error")).findFirst().orElse("");
        throw new SyzlangException(
            "the headers of %s do not compile (%s). Include only this kernel's UAPI headers."
                .formatted(request.description(), error));
      }
      outcome = headers.run(source(request, names), request.includeFolders());
    }
    return table(request.names(), names, outcome.output().lines().toList());
  }

  private static Extracted table(List<String> wanted, List<String> found, List<String> values) {
    StringBuilder text = new StringBuilder("# Written by `ozz syz extract`. Do not edit.\n");
    text.append("arches = " + Descriptions.ARCHITECTURE + "\n");
    List<String> undefined = new ArrayList<>();
    for (String name : wanted) {
      int index = found.indexOf(name);
      text.append(name).append(" = ").append(index < 0 ? "???" : values.get(index)).append('\n');
      if (index < 0) {
        undefined.add(name);
      }
    }
    return new Extracted(text.toString(), found.size(), List.copyOf(undefined));
  }

  private static String source(ConstantRequest request, List<String> names) {
    List<String> lines = new ArrayList<>(List.of("#include <asm/unistd.h>"));
    request.includes().forEach(header -> lines.add(UapiHeaders.includeLine(header)));
    request
        .defines()
        .forEach(
            (name, value) ->
                lines.addAll(
                    List.of("#ifndef " + name, "#define " + name + " (" + value + ")", "#endif")));
    lines.add("int main(void) {");
    lines.add("#line 1 \"" + LIST + "\"");
    names.forEach(
        name -> lines.add("__builtin_printf(\"%llu\\n\", (unsigned long long)(" + name + "));"));
    lines.add("}\n");
    return String.join("\n", lines);
  }
}
