package dev.ozz.core.programs;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.build.KernelHeaders;
import dev.ozz.syzlang.compiler.ConstantRequest;
import dev.ozz.syzlang.type.Descriptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the C compiler for the constants of a description file. */
public final class ConstantExtractor {
  /** Each header and each constant is on a line of an imaginary file, so that errors name it. */
  private static final Pattern FAILED_HEADER =
      Pattern.compile("(?:In file included from )?headers:(\\d+):(?:$|.* error: )");

  private static final Pattern FAILED_CONSTANT = Pattern.compile("constants:(\\d+):\\d+: error: ");
  private static final Pattern VALUE = Pattern.compile("@ozz_(\\d+) = .*global i64 (-?\\d+)\\b");

  private static final String UAPI = "uapi/";

  private final KernelHeaders kernel;
  private final boolean lenient;

  /**
   * The constants of one description file.
   *
   * @param text the content of its {@code .const} file
   * @param undefined the names that the headers do not define
   * @param headersLeftOut those that this kernel lacks, or that do not compile
   */
  public record Extracted(
      String text, int defined, List<String> undefined, List<String> headersLeftOut) {}

  /** {@code lenient} is for descriptions that were written for another kernel. */
  public ConstantExtractor(KernelHeaders kernel, boolean lenient) {
    this.kernel = kernel;
    this.lenient = lenient;
  }

  /** Compiles until everything that the compiler refuses has been set aside. */
  public Extracted extract(ConstantRequest request) {
    List<String> folders = new ArrayList<>(request.includeFolders());
    folders.add(String.valueOf(request.description().toAbsolutePath().getParent()));
    List<String> headers =
        request.includes().stream()
            .flatMap(this::withUapiPart)
            .distinct()
            .collect(Collectors.toCollection(ArrayList::new));
    List<String> names = new ArrayList<>(request.names());
    List<String> leftOut = new ArrayList<>();
    while (true) {
      KernelHeaders.Outcome outcome =
          kernel.compile(source(headers, request.defines(), names), folders);
      if (outcome.succeeded()) {
        return table(request.names(), names, outcome.lines(), leftOut);
      }
      Optional<String> header = named(FAILED_HEADER, firstError(outcome), headers).findFirst();
      if (header.isPresent() && hasOtherPart(header.get(), headers)) {
        headers.remove(header.get());
      } else if (header.isPresent() && lenient) {
        headers.remove(header.get());
        leftOut.add(header.get());
      } else if (header.isPresent()
          || !names.removeAll(named(FAILED_CONSTANT, outcome.lines(), names).toList())) {
        throw OzzException.badInput(
            "the headers of %s do not compile:\n%s\nCheck its include lines. A module's own headers need --module."
                .formatted(request.description(), String.join("\n", firstError(outcome))));
      }
    }
  }

  /**
   * A name may stand for two headers, of which the kernel's does not always include the UAPI one.
   */
  private Stream<String> withUapiPart(String header) {
    return kernel.has(UAPI + header) ? Stream.of(header, UAPI + header) : Stream.of(header);
  }

  /** One of the two is enough. Many of the kernel's own compile only after certain others. */
  private static boolean hasOtherPart(String header, List<String> headers) {
    return headers.contains(
        header.startsWith(UAPI) ? header.substring(UAPI.length()) : UAPI + header);
  }

  /** The first error, after the includes that led to it. */
  private static List<String> firstError(KernelHeaders.Outcome outcome) {
    long before = outcome.lines().stream().takeWhile(line -> !line.contains("error: ")).count();
    return outcome.lines().stream().limit(before + 1).toList();
  }

  private static Stream<String> named(Pattern place, List<String> messages, List<String> lines) {
    return messages.stream()
        .map(place::matcher)
        .filter(Matcher::lookingAt)
        .flatMap(match -> lines.stream().skip(Integer.parseInt(match.group(1)) - 1L).limit(1));
  }

  private static Extracted table(
      List<String> wanted, List<String> found, List<String> assembly, List<String> leftOut) {
    Map<String, String> values = new HashMap<>();
    assembly.stream()
        .map(VALUE::matcher)
        .filter(Matcher::lookingAt)
        .forEach(
            match ->
                values.put(
                    found.get(Integer.parseInt(match.group(1))),
                    Long.toUnsignedString(Long.parseLong(match.group(2)))));
    StringBuilder text = new StringBuilder("# Written by `ozz syz extract`. Do not edit.\n");
    text.append("arches = " + Descriptions.ARCHITECTURE + "\n");
    wanted.forEach(
        name ->
            text.append(name).append(" = ").append(values.getOrDefault(name, "???")).append('\n'));
    return new Extracted(
        text.toString(),
        values.size(),
        wanted.stream().filter(name -> !values.containsKey(name)).toList(),
        List.copyOf(leftOut));
  }

  private static String source(
      List<String> headers, Map<String, String> defines, List<String> names) {
    List<String> lines = new ArrayList<>(List.of("#include <asm/unistd.h>", "#line 1 \"headers\""));
    headers.forEach(header -> lines.add("#include <" + header + ">"));
    lines.add("#line 1 \"defines\"");
    defines.forEach(
        (name, value) ->
            lines.addAll(
                List.of("#ifndef " + name, "#define " + name + " (" + value + ")", "#endif")));
    lines.add("#line 1 \"constants\"");
    for (int i = 0; i < names.size(); i++) {
      lines.add("unsigned long long ozz_%d = (unsigned long long)(%s);".formatted(i, names.get(i)));
    }
    return String.join("\n", lines) + "\n";
  }
}
