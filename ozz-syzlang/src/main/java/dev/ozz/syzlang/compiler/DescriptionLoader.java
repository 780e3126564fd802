package dev.ozz.syzlang.compiler;

import static java.util.Objects.requireNonNull;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and compiles descriptions. */
public final class DescriptionLoader {
  /** Stands for the embedded descriptions, in a list of folders. */
  public static final Path BUILTIN = Path.of("builtin");

  private static final String RESOURCES = "/dev/ozz/syzlang/linux/";
  private static final List<String> EMBEDDED =
      List.of(
          "descriptors",
          "events",
          "files",
          "futex",
          "keys",
          "locks",
          "memory",
          "namespaces",
          "pipes",
          "watch_queue");

  private static final List<String> EMBEDDED_FOR_FULL =
      List.of(
          "advice",
          "block",
          "bpf",
          "clocks",
          "clusters",
          "inet",
          "io_uring",
          "links",
          "sockets",
          "terminals",
          "tls",
          "unix",
          "vmci",
          "xdp");

  private static final List<String> EMBEDDED_FOR_WIDE =
      List.of(
          "aio",
          "buffers",
          "disks",
          "fuse",
          "ipc",
          "mounts",
          "netfilter",
          "notifications",
          "routing",
          "tasks",
          "traffic",
          "transports",
          "usb",
          "userfaults");

  private static final class Embedded {
    static final Descriptions INSTANCE =
        compile("the embedded descriptions of the smoke preset", embeddedFiles(EMBEDDED.stream()));
  }

  private static final class EmbeddedFull {
    static final Descriptions INSTANCE =
        compile(
            "the embedded descriptions of the full preset",
            embeddedFiles(Stream.concat(EMBEDDED.stream(), EMBEDDED_FOR_FULL.stream())));
  }

  private static final class EmbeddedWide {
    static final Descriptions INSTANCE = compile("the embedded descriptions", allEmbeddedFiles());
  }

  private DescriptionLoader() {}

  /** ozz's own descriptions of the smoke preset. */
  public static Descriptions embedded() {
    return Embedded.INSTANCE;
  }

  /** Those, and the ones of the subsystems that the full preset adds. */
  public static Descriptions embeddedFull() {
    return EmbeddedFull.INSTANCE;
  }

  /** All of ozz's own descriptions, which are those of the wide preset. */
  public static Descriptions embeddedWide() {
    return EmbeddedWide.INSTANCE;
  }

  /** Loads a syzkaller checkout, or any folder of {@code .txt} and {@code .const} files. */
  public static Descriptions load(Path folder) {
    return load(List.of(folder));
  }

  /**
   * Loads folders as one set. {@link #BUILTIN} among them adds the embedded calls, and no folder at
   * all stands for those alone. A type that no folder declares is taken from the embedded set.
   */
  public static Descriptions load(List<Path> folders) {
    List<Path> found =
        folders.stream()
            .filter(one -> !one.equals(BUILTIN))
            .map(DescriptionLoader::descriptionFolder)
            .distinct()
            .toList();
    if (found.isEmpty()) {
      return embeddedWide();
    }
    Map<String, byte[]> files = new HashMap<>();
    found.forEach(folder -> files.putAll(read(folder)));
    Parsed users = Parsed.of(files);
    Map<String, byte[]> embeddedFiles = allEmbeddedFiles();
    Parsed embedded = Parsed.of(embeddedFiles);
    Borrowing borrowing = new Borrowing(users.descriptions(), embedded.descriptions());
    boolean whole = folders.contains(BUILTIN);
    List<Declaration> borrowed = whole ? List.of() : borrowing.neededBy(users.descriptions());
    if (whole || !borrowed.isEmpty()) {
      users.constants().fillFrom(embedded.constants());
    }
    users.descriptions().addAll(whole ? borrowing.all() : List.of());
    String places = found.stream().map(Path::toString).collect(Collectors.joining(" and "));
    try {
      return users.compile(
          "the descriptions in " + places + (whole ? " and the embedded ones" : ""), borrowed);
    } catch (SyzlangException e) {
      String message = String.valueOf(e.getMessage());
      if (embeddedFiles.keySet().stream().noneMatch(name -> message.startsWith(name + ":"))) {
        throw e;
      }
      throw new SyzlangException(
          "a name in %s has another meaning than the embedded descriptions need. %s In those, %s"
              .formatted(
                  places, whole ? "Rename it, or leave out builtin." : "Rename it.", message),
          e);
    }
  }

  /** Compiles files that are already read; each is a description or, by its name, constants. */
  public static Descriptions compile(String origin, Map<String, byte[]> files) {
    return Parsed.of(files).compile(origin, List.of());
  }

  private record Parsed(List<DescriptionFile> descriptions, ConstantTable constants) {
    static Parsed of(Map<String, byte[]> files) {
      Parsed parsed = new Parsed(new ArrayList<>(), new ConstantTable());
      new TreeMap<>(files)
          .forEach(
              (path, content) -> {
                if (path.endsWith(".const")) {
                  parsed.constants.add(path, content);
                } else {
                  parsed.descriptions.add(DescriptionParser.parse(path, content));
                }
              });
      return parsed;
    }

    Descriptions compile(String origin, List<Declaration> borrowed) {
      try {
        return new Compilation(descriptions, borrowed, constants).run(origin);
      } catch (ArithmeticException e) {
        throw new SyzlangException(
            "a type in " + origin + " is too large to measure. Shorten its arrays.", e);
      }
    }
  }

  static List<DescriptionFile> embeddedDescriptionFiles() {
    return Parsed.of(allEmbeddedFiles()).descriptions();
  }

  private static Map<String, byte[]> allEmbeddedFiles() {
    return embeddedFiles(
        Stream.of(EMBEDDED, EMBEDDED_FOR_FULL, EMBEDDED_FOR_WIDE).flatMap(List::stream));
  }

  static Path descriptionFolder(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new SyzlangException(
          folder + " is not a folder. Give a syzkaller checkout or a folder of .txt descriptions.");
    }
    Path inCheckout = folder.resolve("sys/linux");
    return Files.isDirectory(inCheckout) ? inCheckout : folder;
  }

  static SortedMap<String, byte[]> read(Path folder) {
    SortedMap<String, byte[]> files = new TreeMap<>();
    try (Stream<Path> entries = Files.list(folder)) {
      entries
          .filter(file -> file.getFileName().toString().matches("[^.].*\\.(txt|const)"))
          .filter(Files::isRegularFile)
          .forEach(file -> files.put(file.toString(), SourceText.read(file)));
    } catch (IOException e) {
      throw new SyzlangException("cannot list " + folder + ". Check its permissions.", e);
    }
    if (files.keySet().stream().noneMatch(name -> name.endsWith(".txt"))) {
      throw new SyzlangException(
          folder + " holds no .txt descriptions. Give a syzkaller checkout or its sys/linux.");
    }
    return files;
  }

  private static Map<String, byte[]> embeddedFiles(Stream<String> subsystems) {
    Map<String, byte[]> files = new HashMap<>();
    for (String subsystem : subsystems.toList()) {
      for (String name : List.of(subsystem + ".txt", subsystem + ".txt.const")) {
        try (InputStream in = DescriptionLoader.class.getResourceAsStream(RESOURCES + name)) {
          files.put(name, requireNonNull(in, name).readAllBytes());
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return files;
  }
}
