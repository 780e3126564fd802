package dev.ozz.cli.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class UnitsTest {
  @Test
  void readsWhatPeopleType() {
    assertThat(Units.parseDuration("1.5H")).isEqualTo(Duration.ofMinutes(90));
    assertThat(Units.parseDuration("1m 500ms")).isEqualTo(Duration.ofMillis(60_500));
    assertThat(Units.parseSize("512M")).isEqualTo(512L << 20);
    assertThat(Units.parseSize("1.5 GiB")).isEqualTo(3L << 29);
    assertThat(Units.size(3L << 29)).isEqualTo("1.5G");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "10", "-5s", "5 parsecs", "1m30", "999999999d"})
  void refusesWhatIsUnclear(String text) {
    assertThatThrownBy(() -> Units.parseDuration(text)).isInstanceOf(TypeConversionException.class);
  }

  @Property(seed = "1", tries = 200)
  void readsWhatItWrites(@ForAll @IntRange(max = 3600) int seconds) {
    assertThat(Units.parseDuration(Units.duration(Duration.ofSeconds(seconds))))
        .hasSeconds(seconds);
  }
}
