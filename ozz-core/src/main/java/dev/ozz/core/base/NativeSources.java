package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** C and C++ sources that are packed as resources, and compiled on the user's machine. */
public final class NativeSources {
  private final SortedMap<String, byte[]> files;

  private NativeSources(SortedMap<String, byte[]> files) {
    this.files = files;
  }

  /** Loads {@code pass}, {@code kernel}, {@code qemu} or {@code executor}. */
  public static NativeSources load(String part) {
    String prefix = "dev/ozz/native/" + part + "/";
    URL url = NativeSources.class.getResource("/" + prefix);
    if (url == null) {
      throw OzzException.environment("this ozz lacks its " + part + " sources. Install it again.");
    }
    try {
      return url.openConnection() instanceof JarURLConnection jar
          ? inJar(Path.of(jar.getJarFileURL().toURI()), prefix)
          : inFolder(Path.of(url.toURI()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException e) {
      throw new IllegalStateException("the class loader gave a bad URL", e);
    }
  }

  public static NativeSources inFolder(Path folder) throws IOException {
    SortedMap<String, byte[]> files = new TreeMap<>();
    for (String name : FileTrees.files(folder)) {
      files.put(name, Files.readAllBytes(folder.resolve(name)));
    }
    return new NativeSources(files).withoutHiddenFiles();
  }

  static NativeSources inJar(Path path, String prefix) throws IOException {
    SortedMap<String, byte[]> files = new TreeMap<>();
    try (JarFile jar = new JarFile(path.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (!entry.isDirectory() && entry.getName().startsWith(prefix)) {
          try (InputStream in = jar.getInputStream(entry)) {
            files.put(entry.getName().substring(prefix.length()), in.readAllBytes());
          }
        }
      }
    }
    return new NativeSources(files).withoutHiddenFiles();
  }

  /** A formatter's settings or an editor's swap file must not set off a rebuild. */
  private NativeSources withoutHiddenFiles() {
    return filter(name -> !("/" + name).contains("/."));
  }

  /** Relative paths, sorted. */
  public List<String> names() {
    return List.copyOf(files.keySet());
  }

  public boolean has(String name) {
    return files.containsKey(name);
  }

  public byte[] bytes(String name) {
    byte[] content = files.get(name);
    if (content == null) {
      throw OzzException.environment("this ozz lacks its file " + name + ". Install it again.");
    }
    return content.clone();
  }

  public String text(String name) {
    return new String(bytes(name), UTF_8);
  }

  /** The files below {@code folder}, named relative to it. */
  public NativeSources under(String folder) {
    SortedMap<String, byte[]> inside = new TreeMap<>();
    files.forEach(
        (name, content) -> {
          if (name.startsWith(folder + "/")) {
            inside.put(name.substring(folder.length() + 1), content);
          }
        });
    return new NativeSources(inside);
  }

  public NativeSources filter(Predicate<String> byName) {
    SortedMap<String, byte[]> kept = new TreeMap<>(files);
    kept.keySet().removeIf(byName.negate());
    return new NativeSources(kept);
  }

  public String hash() {
    Hash hash = new Hash();
    files.forEach((name, content) -> hash.add(name).add(content));
    return hash.hex();
  }

  public void extractTo(Path folder) {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        Path target = folder.resolve(file.getKey());
        FileTrees.createParent(target);
        Files.write(target, file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
