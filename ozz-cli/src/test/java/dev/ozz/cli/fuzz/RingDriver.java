package dev.ozz.cli.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The three bugs of the ring driver, each with the edit that mends it. */
enum RingDriver {
  EARLY_READY("WRITE_ONCE(c->ready,", "smp_store_release(&c->ready,"),
  STALE_COMPLETION("return READ_ONCE(c->done)", "return smp_load_acquire(&c->done)"),
  LOST_WAKE_UP("(waitqueue_active(", "(wq_has_sleeper(");

  static final Path RING = Ozz.RESOURCES.resolve("drivers/ring");

  private final String faulty;
  private final String mended;

  RingDriver(String faulty, String mended) {
    this.faulty = faulty;
    this.mended = mended;
  }

  /** A copy of the driver with only this bug. */
  Path aloneIn(Path dir) throws IOException {
    Path module = dir.resolve("module");
    FileTrees.copy(RING.resolve("module"), module);
    Path source = module.resolve("rq.c");
    for (RingDriver other : values()) {
      if (other != this) {
        Files.writeString(source, Files.readString(source).replace(other.faulty, other.mended));
      }
    }
    return module;
  }

  /** A gate, from an empty corpus, on the driver with only this bug. It must fail. */
  JsonNode fuzzAlone(Path dir, Object... more) throws IOException {
    Stream<Object> words =
        Stream.of(
            "fuzz",
            "--json",
            "--workdir=" + dir.resolve("work"),
            "--module=" + aloneIn(dir),
            "--descriptions=" + RING.resolve("syz"),
            "--stop-on-finding",
            "--fail-on-finding",
            "--time=10m");
    return Ozz.run(Stream.concat(words, Stream.of(more)).toArray()).json(1);
  }
}
