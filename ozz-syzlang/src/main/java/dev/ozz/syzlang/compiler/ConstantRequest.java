package dev.ozz.syzlang.compiler;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one description file needs from the kernel's headers.
 *
 * @param defines C expressions, by the name that they define
 * @param names the constants to find, in alphabetical order
 */
public record ConstantRequest(
    Path description,
    List<String> includes,
    List<String> includeFolders,
    Map<String, String> defines,
    List<String> names) {

  /** One request for each file of the folder that applies to amd64 and allows extraction. */
  public static List<ConstantRequest> forFolder(Path folder) {
    List<DescriptionFile> files = new ArrayList<>();
    DescriptionLoader.read(DescriptionLoader.descriptionFolder(folder))
        .forEach(
            (path, content) -> {
              if (path.endsWith(".txt")) {
                files.add(DescriptionParser.parse(path, content));
              }
            });
    Set<String> declared =
        Stream.concat(files.stream(), DescriptionLoader.embeddedDescriptionFiles().stream())
            .flatMap(file -> file.declarations().stream())
            .map(Declaration::name)
            .collect(Collectors.toSet());
    return files.stream()
        .filter(file -> file.appliesToTarget() && !file.hasMeta("noextract"))
        .map(
            file ->
                new ConstantRequest(
                    Path.of(file.path()),
                    file.includes(),
                    file.includeFolders(),
                    file.defines(),
                    List.copyOf(ConstantNames.of(file, declared))))
        .toList();
  }
}
