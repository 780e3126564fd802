package dev.ozz.core.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  @TempDir private Path root;

  /** Another process, which stops for ever either inside its build or after it. */
  static final class Other {
    public static void main(String[] args) {
      new Cache(Path.of(args[0]))
          .entry(
              "kind",
              "key",
              dir -> {
                Files.writeString(dir.resolve("theirs"), "");
                if (args[1].equals("building")) {
                  hang();
                }
              });
      hang();
    }

    private static void hang() {
      System.out.print('!');
      System.out.flush();
      while (true) {
        LockSupport.park();
      }
    }
  }

  private Process other(String state) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Other.class.getName(),
                root.toString(),
                state)
            .start();
    assertThat(process.getInputStream().read()).isEqualTo('!');
    return process;
  }

  @Test
  void aFailedBuildLeavesNothing() {
    Cache cache = new Cache(root);
    assertThatThrownBy(
            () ->
                cache.entry(
                    "kind",
                    "key",
                    dir -> {
                      Files.writeString(dir.resolve("half"), "");
                      throw new IOException("disk full");
                    }))
        .isInstanceOf(UncheckedIOException.class);
    assertThat(cache.has("kind", "key")).isFalse();
    assertThat(root.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void aSecondThreadWaitsAndDoesNotBuildAgain() throws Exception {
    Cache cache = new Cache(root);
    CountDownLatch waiting = new CountDownLatch(1);
    Callable<Path> second =
        () -> cache.entry("kind", "key", waiting::countDown, dir -> Files.delete(dir));
    ExecutorService pool = Executors.newSingleThreadExecutor();
    List<Future<Path>> results = new ArrayList<>();
    Path first =
        cache.entry(
            "kind",
            "key",
            dir -> {
              results.add(pool.submit(second));
              assertThatCode(waiting::await).doesNotThrowAnyException();
            });
    assertThat(results.get(0).get()).isEqualTo(first);
    pool.shutdown();
  }

  @Test
  void takesOverFromABuilderThatWasKilled() throws Exception {
    Process other = other("building");
    Path entry =
        new Cache(root)
            .entry(
                "kind",
                "key",
                other::destroyForcibly,
                dir -> Files.createFile(dir.resolve("ours")));
    assertThat(other.waitFor()).isNotZero();
    assertThat(FileTrees.files(entry)).containsExactly(".seal", "ours");
    new Cache(root).sweep();
    assertThat(root.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void prunesAnEntryOnlyOnceItsUserIsGone() throws Exception {
    Cache cache = new Cache(root);
    Process other = other("using");
    Cache.Item item = cache.items().get(0);
    try {
      assertThat(cache.inUse(item)).isTrue();
      assertThat(cache.remove(item)).isFalse();
    } finally {
      other.destroyForcibly().waitFor();
    }
    assertThat(cache.remove(item)).isTrue();
    assertThat(cache.items()).isEmpty();
  }

  @Test
  void keepsWhatThisProcessHolds() {
    Cache cache = new Cache(root);
    cache.entry("kind", "key", dir -> {});
    try (Cache.Workspace workspace = cache.workspace("tree", "key", () -> {})) {
      assertThat(cache.items()).hasSize(2).noneMatch(cache::remove);
      assertThat(workspace.dir()).isDirectory();
    }
    assertThat(cache.items().stream().filter(cache::remove).map(Cache.Item::kind))
        .containsExactly("tree");
  }

  @Test
  void trimsTheLeastRecentlyUsedOfOneKind() throws IOException {
    List<String> oldestFirst = List.of("b/other", "a/old", "a/new");
    for (String name : oldestFirst) {
      Files.setLastModifiedTime(
          Files.createDirectories(root.resolve(name)),
          FileTime.fromMillis(1000L * oldestFirst.indexOf(name)));
    }
    Cache cache = new Cache(root);
    cache.trim("a", 1);
    assertThat(cache.items()).map(Cache.Item::key).containsExactly("new", "other");
  }

  @Test
  void buildsADamagedEntryAgain() throws IOException {
    Cache cache = new Cache(root);
    Cache.Builder builder = dir -> AtomicFiles.write(dir.resolve("firmware/rom"), "whole");
    Path rom = cache.entry("kind", "key", builder).resolve("firmware/rom");

    Files.writeString(rom, "wh\0\0\0");
    cache.entry("kind", "key", builder);
    assertThat(rom).hasContent("whole");

    Files.delete(rom);
    cache.entry("kind", "key", builder);
    assertThat(rom).hasContent("whole");
    assertThat(root.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void boundsItsLogs() {
    Cache cache = new Cache(root);
    for (int i = 0; i < 70; i++) {
      assertThat(cache.log("make")).exists();
    }
    assertThat(FileTrees.children(root.resolve("logs"))).hasSize(50);
  }
}
