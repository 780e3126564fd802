package dev.ozz.core.litmus;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Hash;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes many tests as one kernel module, in which each is known by its index. */
final class LitmusModule {
  private LitmusModule() {}

  /** Returns the Kbuild folder. */
  static Path write(List<TranslatedTest> translatedTests, Cache cache) {
    Map<String, String> files = new TreeMap<>(Map.of("tests.c", source(translatedTests)));
    List.of("Kbuild", "harness.c", "harness.h").forEach(name -> files.put(name, resource(name)));
    return cache.entry(
        "litmus",
        Hash.of(files.values().toArray(String[]::new)),
        folder -> {
          for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
          }
        });
  }

  private static String source(List<TranslatedTest> translatedTests) {
    StringBuilder functions = new StringBuilder("#include \"harness.h\"\n\n");
    StringBuilder table = new StringBuilder("const struct litmus_test litmus_tests[] = {\n");
    for (int test = 0; test < translatedTests.size(); test++) {
      TranslatedTest translated = translatedTests.get(test);
      for (int thread = 0; thread < Layout.THREADS; thread++) {
        functions.append(
            "static void test%s_p%s(void)\n{\n\tenum { self = %s };\n%s}\n\n"
                .formatted(test, thread, thread, translated.threads().get(thread)));
      }
      String initial =
          translated.initial().stream().map(Value::inC).collect(Collectors.joining(", "));
      table.append("\t{ { test%s_p0, test%s_p1 }, { %s } },\n".formatted(test, test, initial));
    }
    return functions.append(table).append("};\n").toString();
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(LitmusModule.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
