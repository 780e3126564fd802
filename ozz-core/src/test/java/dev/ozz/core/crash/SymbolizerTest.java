package dev.ozz.core.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.build.Kernel;
import dev.ozz.core.site.Site;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.exec.Executable;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SymbolizerTest {
  @Test
  @Tag("kernel")
  void aStackGetsLinesAndInlinedFramesInAModuleAndInTheKernel() {
    Kernel kernel = Crashing.kernel("smoke");
    Executable program = new Executable(List.of(Calls.routine("null", 0, 0, 0)), 0);
    Crash crash;
    try (Guest guest = Crashing.guests(kernel).start()) {
      crash = new CrashParser(kernel.sites()::find).parse(guest.run(Job.sequential(program)));
    }
    String unknown = " no_such_function+0x1/0x10\n load_null+0x1/0x10 [no_such_module]\n";

    String report = new Symbolizer(kernel).annotate(crash.report() + unknown);

    int call = lineWith("the call of peek", kernel);
    assertThat(report)
        .containsPattern(
            "\n peek crashes.c:%d \\[inline]\n load_null\\+\\S+ \\[crashes] crashes.c:%d\n"
                .formatted(lineWith("the bad load", kernel), call))
        .containsPattern("\n kasan_report\\+\\S+ mm/kasan/report.c:\\d+\n")
        .endsWith(unknown);
    assertThat(Excerpt.placeOf(crash.function(), report))
        .contains(new Site.Frame("crashes.c", "load_null", call));
  }

  @Test
  void functionsOfOneNameAreToldApartBySizeOrNotAtAll() {
    SymbolTable table =
        new SymbolTable("1000 1c t show\n2000 200 t show\n3000 1f8 t show\n4000 8 d show\n");

    assertThat(table.find("show", 0x20)).hasValue(0x1000);
    assertThat(table.find("show", 0x200)).isEmpty();
  }

  private static int lineWith(String text, Kernel kernel) {
    List<String> lines = kernel.lines("crashes.c").orElseThrow();
    return 1
        + IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).contains(text))
            .findFirst()
            .orElseThrow();
  }
}
