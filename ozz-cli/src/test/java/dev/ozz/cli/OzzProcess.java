package dev.ozz.cli;

import dev.ozz.core.base.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** ozz as a process of its own, for tests of signals and of its environment. */
final class OzzProcess {
  private OzzProcess() {}

  static Process start(Map<String, String> environment, Path errors, String... args)
      throws IOException {
    List<String> words = new ArrayList<>();
    // A background job inherits an ignored SIGINT, and the JVM would leave it so.
    words.addAll(List.of(Tools.require("env").toString(), "--default-signal=INT"));
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    words.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(words).redirectError(errors.toFile());
    builder.environment().putAll(environment);
    return builder.start();
  }

  static void signal(Process ozz, String signal) throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + ozz.pid()).start().waitFor();
  }
}
