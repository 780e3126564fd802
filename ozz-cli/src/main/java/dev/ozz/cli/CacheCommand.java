package dev.ozz.cli;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.Units;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ozz cache}. */
@Command(name = "cache", description = "Show or prune what ozz has built.")
final class CacheCommand extends OzzCommand {
  record Entry(String kind, String key, long bytes, String lastUsed, boolean inUse) {}

  record Listing(Path root, long bytes, List<Entry> entries) {}

  record Pruned(Path root, int removed, int keptInUse, long freedBytes) {}

  @Override
  public Integer call() {
    return show();
  }

  @Command(name = "show", description = "List the entries, the last used first. The default.")
  int show() {
    Cache cache = cache();
    List<Entry> entries = new ArrayList<>();
    for (Cache.Item item : cache.items()) {
      String lastUsed = item.lastUsed().truncatedTo(ChronoUnit.SECONDS).toString();
      entries.add(
          new Entry(
              item.kind(), item.key(), FileTrees.size(item.dir()), lastUsed, cache.inUse(item)));
    }
    Listing listing =
        new Listing(cache.root(), entries.stream().mapToLong(Entry::bytes).sum(), entries);
    if (json()) {
      printJson(listing);
      return ExitCode.OK;
    }
    for (Entry entry : entries) {
      out()
          .printf(
              "%-10s %-12.12s %7s  %s%s%n",
              Text.line(entry.kind()),
              Text.line(entry.key()),
              Units.size(entry.bytes()),
              entry.lastUsed(),
              entry.inUse() ? "  in use" : "");
    }
    out().printf("%s in %s%n", Units.size(listing.bytes()), Text.line(cache.root().toString()));
    return ExitCode.OK;
  }

  @Command(name = "prune", description = "Delete old entries, but never one that is in use.")
  int prune(
      @Option(
              names = "--older-than",
              paramLabel = "D",
              defaultValue = "7d",
              description = "Delete what was last used longer ago than this. Default: 7d.")
          Duration age,
      @Option(names = "--all", description = "Delete entries of any age.") boolean all) {
    Cache cache = cache();
    long before = FileTrees.size(cache.root());
    cache.sweep();
    Instant limit = Instant.now().minus(age);
    int removed = 0;
    int kept = 0;
    for (Cache.Item item : cache.items()) {
      if (all || item.lastUsed().isBefore(limit)) {
        progress().status("Deleting " + item.dir());
        if (cache.remove(item)) {
          removed++;
        } else {
          kept++;
        }
      }
    }
    long freed = Math.max(0, before - FileTrees.size(cache.root()));
    if (json()) {
      printJson(new Pruned(cache.root(), removed, kept, freed));
    } else {
      out().printf("Deleted %d entries (%s); kept %d in use.%n", removed, Units.size(freed), kept);
    }
    return ExitCode.OK;
  }
}
