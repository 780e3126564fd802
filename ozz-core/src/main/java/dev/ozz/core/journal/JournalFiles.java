package dev.ozz.core.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.workdir.NullsOnlyWhereDeclared;
import dev.ozz.core.workdir.Workdir;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The journal's part of a work directory. A run writes only files of its own id, or by content. */
final class JournalFiles {
  static final int FORMAT = 1;
  static final String RUNS = "runs";
  static final String LINES = "lines";

  private static final String SOURCES = "sources";
  private static final String PACKED = ".gz";
  private static final String SUFFIX = ".json";
  private static final int MAX_BYTES = 64 << 20;
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .annotationIntrospector(new NullsOnlyWhereDeclared())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private final Workdir workdir;

  JournalFiles(Workdir workdir) {
    this.workdir = workdir;
  }

  void write(String folder, String id, Object log) {
    try {
      Path file = workdir.root().resolve(folder).resolve(id + SUFFIX);
      AtomicFiles.write(file, MAPPER.writeValueAsBytes(log));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Oldest first, since an id starts with its run's time. */
  List<Path> list(String folder) {
    return FileTrees.children(workdir.root().resolve(folder)).stream()
        .filter(file -> file.toString().endsWith(SUFFIX))
        .sorted()
        .toList();
  }

  <T> T read(Path file, Class<T> type) {
    try {
      JsonNode tree = MAPPER.readTree(bytes(file));
      int format = tree.path("format").asInt();
      if (format > FORMAT) {
        throw OzzException.badInput(
            "%s has format %d, and this ozz reads up to %d. Upgrade ozz."
                .formatted(file, format, FORMAT));
      }
      if (!tree.isObject()) {
        throw new IOException("it holds no JSON object");
      }
      return MAPPER.treeToValue(tree, type);
    } catch (IOException e) {
      throw damaged(file, e);
    }
  }

  /** Returns the name under which the text is kept. */
  String writeSource(List<String> lines) {
    byte[] text = (String.join("\n", lines) + "\n").getBytes(UTF_8);
    String hash = Hash.of(text);
    if (!Files.exists(sourceFile(hash))) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(packed)) {
        out.write(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      AtomicFiles.write(sourceFile(hash), packed.toByteArray());
    }
    return hash;
  }

  List<String> readSource(String hash) {
    Path file = sourceFile(hash);
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes(file)))) {
      byte[] text = in.readNBytes(MAX_BYTES);
      if (!Hash.of(text).equals(hash)) {
        throw new IOException("its text is not the one that it is named after");
      }
      return new String(text, UTF_8).lines().toList();
    } catch (IOException e) {
      throw damaged(file, e);
    }
  }

  /** Leaves out files that a newer ozz wrote, or that only another user may read. */
  Stream<Path> damaged() {
    Stream<Path> sources =
        FileTrees.children(workdir.root().resolve(SOURCES)).stream()
            .filter(file -> file.toString().endsWith(PACKED));
    return Stream.of(
            list(RUNS).stream().filter(file -> isDamaged(() -> read(file, RunLog.class))),
            list(LINES).stream().filter(file -> isDamaged(() -> read(file, LineLog.class))),
            sources.filter(
                file ->
                    isDamaged(() -> readSource(file.getFileName().toString().replace(PACKED, "")))))
        .flatMap(Function.identity());
  }

  private static boolean isDamaged(Runnable read) {
    try {
      read.run();
      return false;
    } catch (OzzException e) {
      return e.getCause() instanceof IOException && !(e.getCause() instanceof FileSystemException);
    }
  }

  private Path sourceFile(String hash) {
    return workdir.root().resolve(SOURCES).resolve(hash + PACKED);
  }

  private byte[] bytes(Path file) {
    return UserFiles.bytes(OwnFiles.require(workdir, file), "work directory's file", MAX_BYTES);
  }

  private static OzzException damaged(Path file, IOException cause) {
    return OzzException.badInput(
        file + " is damaged. Copy it again, or delete it: fuzzing does not need it.", cause);
  }
}
