package dev.ozz.core.pattern;

import dev.ozz.core.model.Event;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One process of a litmus test, as it is being written. */
final class LitmusProcess {
  private final int number;
  private final SiteTable sites;
  private final Set<String> parameters = new LinkedHashSet<>();
  private final List<String> declarations = new ArrayList<>();
  private final List<String> body = new ArrayList<>();
  private final Map<Event, String> registers = new HashMap<>();
  private final Deque<String> held = new ArrayDeque<>();
  private int depth = 1;

  /**
   * A shared variable.
   *
   * @param type of its value, ready to stand before a name
   */
  record Location(String name, String type) {
    static Location integer(String name) {
      return new Location(name, "int ");
    }
  }

  LitmusProcess(int number, SiteTable sites) {
    this.number = number;
    this.sites = sites;
  }

  /** What this process stores, so that an outcome shows whose store came last. */
  String value() {
    return String.valueOf(number + 1);
  }

  String register(Event load) {
    return registers.getOrDefault(load, "");
  }

  /** The register's name in the final condition. */
  String result(Event load) {
    return number + ":" + register(load);
  }

  void use(Location location) {
    parameters.add(location.type() + "*" + location.name());
  }

  /** An access to {@code location}, whose address is in {@code pointer}. */
  void access(Event event, Location location, String pointer, String written) {
    use(location);
    if (event.reads()) {
      String register = "r" + registers.size();
      registers.put(event, register);
      declarations.add("\t" + location.type() + register + ";");
      line(register + " = " + Statements.read(event, pointer, written) + ";" + origin(event));
    } else {
      line(Statements.store(event, pointer, written) + origin(event));
    }
  }

  /** An access, after a comment that would make a release or an acquire of it. */
  void strengthenedAccess(Event event, Location location, String written) {
    replacedAccess(event, location, written, "smp_load_acquire(%s)", "smp_store_release(%s, %s)");
  }

  /** A plain access, after a comment that would mark it. */
  void markedAccess(Event event, Location location, String written) {
    replacedAccess(event, location, written, "READ_ONCE(*%s)", "WRITE_ONCE(*%s, %s)");
  }

  private void replacedAccess(
      Event event, Location location, String written, String load, String store) {
    String replacement =
        event.reads()
            ? "r" + registers.size() + " = " + load.formatted(location.name())
            : store.formatted(location.name(), written);
    line("// fix: " + replacement + "; if (0)");
    access(event, location, location.name(), written);
  }

  /** Something that orders. If it is an access, it gets a variable that nobody else touches. */
  void fence(Event event) {
    if (event.locks()) {
      held.push(newLock());
      line("spin_lock(" + held.peek() + ");");
    } else if (event.unlocks()) {
      unlock();
    } else if (event.reads() || event.writes()) {
      Location own = Location.integer("other" + number + "_" + parameters.size());
      access(event, own, own.name(), value());
    } else {
      line(Statements.barrier(event) + origin(event));
    }
  }

  /** A lock that was taken before the pattern begins is taken at its start. */
  private void unlock() {
    if (held.isEmpty()) {
      held.push(newLock());
      body.add(0, "\tspin_lock(" + held.peek() + ");");
    }
    line("spin_unlock(" + held.pop() + ");");
  }

  private String newLock() {
    Location lock = new Location("lock" + number + "_" + parameters.size(), "spinlock_t ");
    use(lock);
    return lock.name();
  }

  void line(String text) {
    body.add("\t".repeat(depth) + text);
  }

  /** Puts the rest of the process under a condition. */
  void onlyIf(String condition) {
    line("if (" + condition + ") {");
    depth++;
  }

  String render() {
    List<String> lines = new ArrayList<>();
    lines.add("P" + number + "(" + String.join(", ", parameters) + ")");
    lines.add("{");
    lines.addAll(declarations);
    if (!declarations.isEmpty()) {
      lines.add("");
    }
    lines.addAll(body);
    held.forEach(lock -> lines.add("\t".repeat(depth) + "spin_unlock(" + lock + ");"));
    for (int open = depth - 1; open >= 0; open--) {
      lines.add("\t".repeat(open) + "}");
    }
    return String.join("\n", lines) + "\n";
  }

  private String origin(Event event) {
    String place =
        sites.find(event.site()).map(Site::written).map(LitmusProcess::describe).orElse("");
    return place.isEmpty() ? "" : " // " + place;
  }

  /** A file's name could otherwise end the comment. */
  private static String describe(Site.Frame frame) {
    return frame.toString().replaceAll("[^\\w ./:+-]", "_");
  }
}
