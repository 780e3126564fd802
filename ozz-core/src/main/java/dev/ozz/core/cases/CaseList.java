package dev.ozz.core.cases;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.kconfig.ConfigRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** The known bugs of a folder, as its {@code cases.json} lists them. */
public record CaseList(Path folder, List<BugCase> cases) {
  private static final int MAX_BYTES = 4 << 20;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .build();

  public static CaseList read(Path folder) {
    Path file = folder.resolve("cases.json");
    String text = UserFiles.read(file, "list of cases", MAX_BYTES);
    try {
      BugCase[] cases = MAPPER.readValue(text, BugCase[].class);
      if (cases == null || cases.length == 0 || Arrays.asList(cases).contains(null)) {
        throw OzzException.badInput(
            file + " lists no cases. Write an array with an object for each.");
      }
      return new CaseList(folder, List.of(cases));
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw OzzException.badInput(
          "cannot read %s%s: %s. docs/benchmark.md describes the format."
              .formatted(
                  file, at == null ? "" : ":" + at.getLineNr(), Text.line(e.getOriginalMessage())),
          e);
    }
  }

  /** The cases of these names, or all if there are none. */
  public List<BugCase> named(List<String> names) {
    List<String> known = cases.stream().map(BugCase::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw OzzException.badInput(
            "%s has no case %s. Its cases are: %s"
                .formatted(folder, Text.line(name), Text.line(String.join(" ", known))));
      }
    }
    return cases.stream().filter(one -> names.isEmpty() || names.contains(one.name())).toList();
  }

  /** {@code base}, with a case's preset and changes. */
  public KernelSpec kernel(KernelSpec base, BugCase bugCase, BugCase.Changes changes) {
    return new KernelSpec(
        base.source(),
        Objects.requireNonNullElse(bugCase.preset(), base.preset()),
        base.configs(),
        patches(base.apply(), changes.apply()),
        patches(base.revert(), changes.revert()),
        base.modules());
  }

  /** Those that a search is expected to find. */
  public List<BugCase> findable() {
    return cases.stream().filter(one -> one.expect() != null).toList();
  }

  /** {@code base}, with the patches of all the findable bugs. */
  public KernelSpec kernelWithAll(KernelSpec base) {
    BugCase largest =
        findable().stream()
            .max(
                Comparator.comparingInt(
                    one ->
                        ConfigRequest.PRESETS.indexOf(
                            Objects.requireNonNullElse(one.preset(), base.preset()))))
            .orElse(cases.get(0));
    return kernel(
        base,
        largest,
        new BugCase.Changes(
            List.of(), ofAll(BugCase.Changes::revert), ofAll(BugCase.Changes::apply)));
  }

  /** The barriers that the findable bugs drop. */
  public List<String> dropsOfAll() {
    return ofAll(BugCase.Changes::dropBarrier);
  }

  private List<String> ofAll(Function<BugCase.Changes, List<String>> part) {
    return findable().stream()
        .flatMap(one -> Stream.ofNullable(one.bug()))
        .flatMap(changes -> part.apply(changes).stream())
        .distinct()
        .toList();
  }

  /** A patch is a file or folder here, or else a commit or a range. */
  private List<String> patches(List<String> given, List<String> own) {
    Stream<String> resolved =
        own.stream()
            .map(
                name ->
                    Files.exists(folder.resolve(name)) ? folder.resolve(name).toString() : name);
    return Stream.concat(given.stream(), resolved).toList();
  }
}
