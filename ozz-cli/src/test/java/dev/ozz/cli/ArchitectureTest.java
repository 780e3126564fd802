package dev.ozz.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses OZZ =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.ozz");

  private static void forbid(String from, String... to) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to)
        .check(OZZ);
  }

  @Test
  void arrowsPointFromCliToCoreToSyzlang() {
    forbid("dev.ozz.syzlang..", "dev.ozz.core..", "dev.ozz.cli..", "picocli..");
    forbid("dev.ozz.core..", "dev.ozz.cli..", "picocli..");
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.ozz.(**)").should().beFreeOfCycles().check(OZZ);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ozz-core/src/main/c", "ozz-kernel-callbacks/src/main/c/runtime"})
  void noFilesOfCDependOnEachOtherInACircle(String folder) throws IOException {
    Map<String, String> units = new TreeMap<>();
    for (Path file : FileTrees.children(Path.of(System.getProperty("ozz.root"), folder))) {
      String name = file.getFileName().toString();
      if (name.matches(".*\\.[ch]")) {
        units.merge(name.substring(0, name.length() - 2), Files.readString(file), String::concat);
      }
    }
    // What depends on nothing that is left cannot be part of a circle.
    boolean removed = true;
    while (removed) {
      Set<String> left = Set.copyOf(units.keySet());
      removed =
          units
              .entrySet()
              .removeIf(
                  unit ->
                      left.stream()
                          .noneMatch(
                              other ->
                                  !other.equals(unit.getKey())
                                      && unit.getValue().contains("#include \"" + other + ".h\"")));
    }
    assertThat(units.keySet()).isEmpty();
  }

  @Test
  void theExecutorsMainFileDefinesNothingForTheOthers() throws IOException {
    Path main = Path.of(System.getProperty("ozz.root"), "ozz-core/src/main/c/main.c");

    assertThat(Files.readAllLines(main))
        .filteredOn(line -> line.matches("(?!static)\\w.*\\(.*"))
        .containsExactly("int main(void)");
  }

  @Test
  void onlyMainExitsOrTouchesTheStandardStreams() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Main.class)
        .should()
        .callMethod(System.class, "exit", int.class)
        .orShould()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .check(OZZ);
  }
}
