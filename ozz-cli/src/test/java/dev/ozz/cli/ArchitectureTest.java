package dev.ozz.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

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
