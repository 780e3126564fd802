package dev.ozz.core.source;

import dev.ozz.core.base.Command;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs git so that neither the user's settings nor a repository around the folder has a say. */
final class Git {
  private Git() {}

  static Command in(Path folder, String... arguments) {
    return Command.of(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
        .in(folder)
        .keepEnv(name -> !name.startsWith("GIT_"))
        .env("GIT_DIR", "/dev/null")
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
  }
}
