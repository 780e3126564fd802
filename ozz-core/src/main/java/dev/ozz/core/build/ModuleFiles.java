package dev.ozz.core.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code .ko} files of a cache entry, named {@code NNN-name.ko} in load order. */
final class ModuleFiles {
  private static final String FOLDER = "modules";
  private static final Pattern DEPENDS = Pattern.compile("\\x00depends=([\\w,-]*)\\x00");

  private ModuleFiles() {}

  /** Copies the modules built in {@code folder} to {@code entry}, and returns their objects. */
  static List<Path> publish(Path folder, Path entry) throws IOException {
    Map<String, Path> waiting = new LinkedHashMap<>();
    List<Path> objects = new ArrayList<>();
    for (String stem : Kbuild.moduleStems(folder)) {
      waiting.put(
          stem.substring(stem.lastIndexOf('/') + 1).replace('-', '_'),
          folder.resolve(stem + ".ko"));
      objects.addAll(Kbuild.objectsOf(folder, stem));
    }
    Map<String, Path> ordered = new LinkedHashMap<>();
    for (String name : List.copyOf(waiting.keySet())) {
      addAfterDependencies(name, waiting, ordered);
    }
    Path target = Files.createDirectory(entry.resolve(FOLDER));
    int position = 0;
    for (Map.Entry<String, Path> module : ordered.entrySet()) {
      Files.copy(module.getValue(), target.resolve(fileName(position++, module.getKey())));
    }
    return objects;
  }

  static List<Path> of(Path entry) {
    return FileTrees.children(entry.resolve(FOLDER));
  }

  static String fileName(int position, String name) {
    return String.format(Locale.ROOT, "%03d-%s.ko", position, name);
  }

  static String name(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("^\\d+-(.*)\\.ko$", "$1");
  }

  private static void addAfterDependencies(
      String name, Map<String, Path> waiting, Map<String, Path> ordered) throws IOException {
    Path object = waiting.remove(name);
    if (object != null) {
      Matcher depends = DEPENDS.matcher(Files.readString(object, ISO_8859_1));
      for (String needed : (depends.find() ? depends.group(1) : "").split(",", -1)) {
        addAfterDependencies(needed.replace('-', '_'), waiting, ordered);
      }
      ordered.put(name, object);
    }
  }
}
