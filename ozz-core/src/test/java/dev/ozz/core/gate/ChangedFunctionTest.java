package dev.ozz.core.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.SourceFiles;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangedFunctionTest implements SourceFiles {
  private static final String SOURCE =
      """
      struct ring {
        int head;
      };
      void give(struct ring *ring)
      {
        WRITE_ONCE(ring->head, 1);
        barrier();
      }
      void stub(void)
      {}
      int take(struct ring *ring)
      {
        return ring->head;
      }
      """;

  @Override
  public Optional<List<String>> lines(String file) {
    return Optional.of(SOURCE.lines().toList());
  }

  @Override
  public List<String> fileNames() {
    return List.of("a.c");
  }

  @ParameterizedTest
  @CsvSource({
    "2, 2, ''",
    "7, 7, give",
    "7, 8, give",
    "8, 9, ''",
    "11, 11, ''",
    "6, 13, give ?10 ?12"
  })
  void namesTheBodiesThatAChangeLiesIn(int first, int last, String expected) {
    Site store =
        new Site(
            Event.word(1, Event.Kind.STORE, Event.Order.ONCE),
            List.of(new Site.Frame("once.h", "write", 6), new Site.Frame("a.c", "give", 6)),
            0);

    List<String> names =
        ChangedFunction.among(
                List.of(new ChangedLines("a.c", first, last)), this, SiteTable.of(List.of(store)))
            .stream()
            .map(function -> function.name().orElse("?" + function.line()))
            .toList();

    assertThat(String.join(" ", names)).isEqualTo(expected);
  }
}
