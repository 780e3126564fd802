package dev.ozz.cli;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.core.bench.GuestCosts;
import dev.ozz.core.vm.Guests;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ozz bench}. */
@Command(name = "bench", description = "Time a boot, a restore and a test on this machine.")
final class BenchCommand extends OzzCommand {
  @Mixin private KernelOptions options;

  @Option(names = "--quick", description = "Take 5 samples of each figure, not 15.")
  private boolean quick;

  @Override
  public Integer call() {
    Guests guests = options.open(cache(), progress()).guests();
    progress().status("Measuring");
    GuestCosts costs = GuestCosts.measure(guests, quick ? 5 : 15);
    Map<String, GuestCosts.Spread> figures = new LinkedHashMap<>();
    figures.put("boot_ms", costs.boot());
    figures.put("restore_ms", costs.restore());
    figures.put("test_ms", costs.test());
    figures.put("woken_test_ms", costs.wokenTest());
    figures.put("blocked_test_ms", costs.blockedTest());

    if (json()) {
      Map<String, Object> result = new LinkedHashMap<>();
      result.put("scheduler", guests.scheduler());
      result.put("accel", guests.accel());
      figures.forEach((name, spread) -> result.put(name, spread.median()));
      result.put("spread", figures);
      printJson(result);
    } else {
      out().printf("%s scheduler, %s%n", guests.scheduler(), guests.accel());
      figures.forEach(this::print);
    }
    return ExitCode.OK;
  }

  private void print(String name, GuestCosts.Spread spread) {
    out()
        .printf(
            Locale.ROOT,
            "%-16s %9.2f  (%.2f to %.2f)%n",
            name,
            spread.median(),
            spread.least(),
            spread.most());
  }
}
