package dev.ozz.core.build;

import static dev.ozz.core.base.Refusals.assertBadInput;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.kconfig.ConfigFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ConfigTest extends TinyLinuxTestBase {
  @Provide
  Arbitrary<Map<String, String>> options() {
    return Arbitraries.maps(
            Arbitraries.strings().withChars("AZ09_x").ofMinLength(1).ofMaxLength(8),
            Arbitraries.of("y", "m", "n", "-1", "0x1f", "\"\"", "\"a \\\" # b\""))
        .ofMaxSize(20);
  }

  @Property(seed = "1", tries = 200)
  void survivesWriteThenRead(@ForAll("options") Map<String, String> values) {
    assertThat(ConfigFile.parse("a", ConfigFile.format(values)).values()).isEqualTo(values);
  }

  @Test
  void readsAFragmentAsPeopleSaveIt() {
    Path file =
        linux.file(
            "a",
            "\ufeff CONFIG_A = Y # why\r\n\r\n#CONFIG_B  is not set\0 \r\n# CONFIG_C=y\r\nCONFIG_D=n");
    assertThat(ConfigFile.read(file).values()).isEqualTo(Map.of("A", "y", "B", "n", "D", "n"));
    assertBadInput(() -> linux.plan(linux.file("b", "\nKASAN=y")), "b:2", "KASAN=y");
  }

  @Test
  void refusesAFragmentThatTurnsOffWhatOzzNeeds() {
    Path direct = linux.file("direct.config", "# CONFIG_KCOV is not set\n");
    assertBadInput(() -> linux.plan(direct), "direct.config", "CONFIG_KCOV");
    Path harmless = linux.file("harmless.config", "CONFIG_NET=y\n");
    Path indirect = linux.file("indirect.config", "CONFIG_KCSAN=y\n");
    assertBadInput(
        () -> linux.plan(harmless, indirect, harmless).build(), "indirect.config", "CONFIG_KASAN");
    assertThat(linux.compiled()).isEmpty();
  }

  @Test
  void saysOnEveryRunWhichLinesHadNoEffect() {
    Path fragment = linux.file("a.config", "CONFIG_TLS=y\nCONFIG_TSL=y\n");
    linux.plan(fragment).focusOn(List.of("fs"));
    linux.notes.clear();
    linux.plan(fragment).focusOn(List.of("fs"));
    assertThat(linux.notes).hasSize(2);
    assertThat(linux.notes.get(0)).contains("CONFIG_TLS=y", "depends on CONFIG_NET");
    assertThat(linux.notes.get(1)).contains("CONFIG_TSL=y", "no such option");
  }

  @Test
  void refusesAFocusThatIsNotCompiled() {
    assertBadInput(
        () -> linux.plan().focusOn(List.of("fs/pipe.c", "./net/tls/")),
        "net/tls",
        "CONFIG_NET=y and CONFIG_TLS=y");
    assertBadInput(() -> linux.plan().focusOn(List.of("fs/pype.c")), "Nearest: fs/pipe.c");
    assertThat(linux.compiled()).isEmpty();
  }

  @Test
  void adaptsAWholeConfig() {
    Path whole =
        linux.file(
            "config-6.12",
            """
            # Linux/x86 6.12.0 Kernel Configuration
            # CONFIG_KCOV is not set
            CONFIG_WERROR=y
            CONFIG_SYSTEM_TRUSTED_KEYS="theirs.pem"
            CONFIG_NET=y
            CONFIG_TLS=m
            CONFIG_CRYPTO=m
            CONFIG_RDS=m
            """);
    Kernel kernel = linux.plan(whole).focusOn(List.of("net/tls/main.c")).build();
    assertThat(ConfigFile.read(kernel.config()).values())
        .containsAllEntriesOf(Map.of("KCOV", "y", "WERROR", "n", "SYSTEM_TRUSTED_KEYS", "\"\""))
        .containsAllEntriesOf(Map.of("TLS", "y", "CRYPTO", "y", "RDS", "n", "INET", "y"));
    assertThat(String.join("\n", linux.notes))
        .contains("KCOV=y", "WERROR=n", "Left out 1 of its modules, and built in 2: TLS CRYPTO");
    assertBadInput(
        () -> linux.plan(linux.file("arm", "# Linux/arm64 6.12.0 Kernel Configuration")), "arm64");
  }
}
