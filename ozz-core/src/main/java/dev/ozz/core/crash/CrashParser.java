package dev.ozz.core.crash;

import dev.ozz.core.site.Site;
import dev.ozz.core.vm.JobResult;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gives a crash its title, by syzkaller's rules, so that it can be looked up where theirs are. */
public final class CrashParser {
  private static final String CORRUPTED = "corrupted report";
  private static final int MAX_TITLE = 120;
  private static final int MAX_REPORT_LINES = 400;
  private static final int MAX_PREAMBLE_LINES = 8;
  private static final String CUT_HERE = "------------[ cut here ]------------";
  private static final Pattern ACCESS = Pattern.compile("(Read|Write) of size \\d+");
  private static final Pattern SITE = Pattern.compile("site (?:0x)?(\\p{XDigit}{1,16})");
  private static final Pattern LOCKED_AT = Pattern.compile(", at: ([\\w.]+)\\+0x");
  private static final Pattern ECHO =
      Pattern.compile(
          "Fatal exception|panic_on_warn|kasan\\.fault|panic_on_taint|hung_task|softlockup|RCU Stall|lockdep has made");
  private static final Pattern ADDRESS = Pattern.compile("\\b(?:0x)?\\p{XDigit}{8,}\\b");
  private static final Pattern LINE = Pattern.compile("(?<=\\.[chS]):\\d+");
  private static final Pattern NUMBER = Pattern.compile("(?<![\\w-])(?:0x\\p{XDigit}+|\\d+)\\b");

  private final LongFunction<Optional<Site>> sites;

  public CrashParser(LongFunction<Optional<Site>> sites) {
    this.sites = sites;
  }

  /** The crash of a job that the guest did not survive. */
  public Crash parse(JobResult result) {
    String fallback =
        result.ending() == JobResult.Ending.HUNG
            ? "no output from test machine"
            : "lost connection to test machine";
    return parse(result.console())
        .orElseGet(() -> new Crash(fallback, fallback, "", ConsoleLine.harmless(result.console())));
  }

  Optional<Crash> parse(String console) {
    List<ConsoleLine> lines = ConsoleLine.split(console);
    for (int i = 0; i < lines.size(); i++) {
      ConsoleLine first = lines.get(i);
      for (Headline headline : Headline.ALL) {
        Optional<String> start = headline.match(first.text().strip());
        if (start.isPresent()) {
          List<String> report =
              lines.subList(i, lines.size()).stream()
                  .filter(line -> line.caller().equals(first.caller()))
                  .map(ConsoleLine::text)
                  .limit(MAX_REPORT_LINES)
                  .toList();
          Crash crash = titled(headline.family(), start.get(), report);
          String text = preamble(lines.subList(Math.max(0, i - MAX_PREAMBLE_LINES), i), first);
          return Optional.of(
              new Crash(crash.title(), crash.signature(), crash.function(), text + crash.report()));
        }
      }
    }
    return Optional.empty();
  }

  /** WARN() prints its message, often the most telling line, above the headline. */
  private static String preamble(List<ConsoleLine> above, ConsoleLine headline) {
    int cut = above.lastIndexOf(new ConsoleLine(headline.caller(), CUT_HERE));
    return above.stream()
        .skip(cut < 0 ? above.size() : cut + 1)
        .filter(line -> line.caller().equals(headline.caller()))
        .map(line -> line.text() + "\n")
        .collect(Collectors.joining());
  }

  private Crash titled(Headline.Family family, String start, List<String> report) {
    String text = String.join("\n", report) + "\n";
    if (family == Headline.Family.MESSAGE) {
      String title = ECHO.matcher(start).find() ? CORRUPTED : cut(general(start));
      return new Crash(title, title, "", text);
    }
    Optional<String> culprit = culprit(family, report);
    if (culprit.isEmpty()) {
      return new Crash(CORRUPTED, CORRUPTED, "", text);
    }
    String function = culprit.get();
    boolean badAccess =
        family == Headline.Family.BAD_ACCESS || family == Headline.Family.DELAYED_STORE;
    Matcher access = ACCESS.matcher(text);
    String direction =
        badAccess && start.startsWith("KASAN") && access.find() ? " " + access.group(1) : "";
    String title = cut(general(start) + direction + " in " + function);
    return new Crash(title, badAccess ? "bad-access in " + function : title, function, text);
  }

  private Optional<String> culprit(Headline.Family family, List<String> report) {
    Matcher site = SITE.matcher(report.get(0));
    if (family == Headline.Family.DELAYED_STORE && site.find()) {
      Optional<Site> store = sites.apply(Long.parseUnsignedLong(site.group(1), 16));
      if (store.isPresent()) {
        // The function that it was inlined into, as KASAN would name it if the store were on time.
        List<Site.Frame> frames = store.get().frames();
        return Optional.of(Stack.plainName(frames.get(frames.size() - 1).function()));
      }
    }
    Matcher lock = LOCKED_AT.matcher(String.join("\n", report));
    if (family == Headline.Family.LOCK_LEFT_HELD && lock.find()) {
      return Optional.of(Stack.plainName(lock.group(1)));
    }
    List<String> functions = Stack.functions(report);
    Optional<String> sharedWait =
        functions.stream()
            .flatMap(function -> HelperFunctions.sharedWait(function).stream())
            .findFirst();
    if (family == Headline.Family.HUNG_TASK && sharedWait.isPresent()) {
      return sharedWait;
    }
    boolean stuck = family == Headline.Family.STUCK || family == Headline.Family.HUNG_TASK;
    return functions.stream()
        .filter(function -> !HelperFunctions.contains(function))
        .filter(function -> !stuck || !HelperFunctions.waits(function))
        .findFirst();
  }

  /** Replaces what varies from one run to the next. */
  private static String general(String text) {
    String withoutAddresses = ADDRESS.matcher(text).replaceAll("ADDR");
    return NUMBER.matcher(LINE.matcher(withoutAddresses).replaceAll(":LINE")).replaceAll("NUM");
  }

  private static String cut(String title) {
    return title.substring(0, Math.min(title.length(), MAX_TITLE));
  }
}
