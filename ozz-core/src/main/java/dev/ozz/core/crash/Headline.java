package dev.ozz.core.crash;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line that opens a report, and the start of the title that it gives.
 *
 * @param template a replacement for the match, with groups as {@code $1}
 */
record Headline(Pattern pattern, String template, Family family) {
  /** Reports that are titled the same way. */
  enum Family {
    /** Faces of one bug, if they are in one function. */
    BAD_ACCESS,
    /** A task that does not get on. */
    STUCK,
    /** A stuck task that sleeps, perhaps where all tasks queue up behind one other. */
    HUNG_TASK,
    /** Has no stack, but says who took the lock. */
    LOCK_LEFT_HELD,
    /** A bad access that names a site, not a function. */
    DELAYED_STORE,
    /** Says all in its first line. */
    MESSAGE,
    OTHER
  }

  /** The first that matches a line counts, so the general ones come last. */
  static final List<Headline> ALL =
      List.of(
          of("BUG: ozz: (delayed store to freed memory), site .*", "BUG: $1", Family.DELAYED_STORE),
          other("BUG: KASAN: (?:double-free|invalid-free).*", "KASAN: invalid-free"),
          badAccess("BUG: KASAN: ([\\w-]+) .*", "KASAN: $1"),
          badAccess("(?:Oops: )?(general protection fault)[,:].*", "$1"),
          badAccess(
              "BUG: (?:unable to handle )?kernel NULL pointer dereference.*",
              "BUG: unable to handle kernel NULL pointer dereference"),
          badAccess(
              "BUG: unable to handle (?:page fault|kernel paging request).*",
              "BUG: unable to handle kernel paging request"),
          badAccess(
              "(?:list_(?:add|del) (?:corruption|double add)|.* at lib/list_debug\\.c).*",
              "BUG: corrupted list"),
          other("WARNING: .* at lib/refcount\\.c.*", "WARNING: refcount bug"),
          other("WARNING: .* at kernel/locking/lockdep\\.c.*", "WARNING: locking bug"),
          other(
              "WARNING: (?:possible (?:circular|recursive|irq lock)|\\S+-safe -> ).*",
              "possible deadlock"),
          other("WARNING: (inconsistent lock state).*", "$1"),
          other("(WARNING: (?:bad unlock balance|suspicious RCU usage|held lock freed)).*", "$1"),
          of("(WARNING: lock held when returning to user space).*", "$1", Family.LOCK_LEFT_HELD),
          of("WARNING: .* (still has locks held).*", "WARNING: $1", Family.LOCK_LEFT_HELD),
          other("(WARNING: Nested lock was not taken).*", "$1"),
          other("\\[ (BUG: Invalid wait context) \\]", "$1"),
          other("WARNING: (?:CPU: \\d+|\\S+:\\d+ at) .*", "WARNING"),
          other("(?:kernel BUG at |Kernel BUG at ).*", "kernel BUG"),
          other("(BUG: sleeping function called from invalid context).*", "$1"),
          other("(BUG: spinlock [a-z ]+?) on CPU.*", "$1"),
          of("(BUG: scheduling while atomic).*", "$1", Family.STUCK),
          of("(?:watchdog: )?(BUG: soft lockup).*", "$1", Family.STUCK),
          of("INFO: task .* blocked for more than .*", "INFO: task hung", Family.HUNG_TASK),
          of(
              "(?:rcu: )?INFO: rcu_\\w+ .*detected .*stall.*",
              "INFO: rcu detected stall",
              Family.STUCK),
          other("(UBSAN: [\\w-]+) in .*", "$1"),
          other("(?:Oops: )?(divide error|invalid opcode|stack segment|int3): .*", "$1"),
          other("BUG: (?:\\w+ )?stack guard page was hit.*", "BUG: stack guard page was hit"),
          other("(?:traps: )?(PANIC: double fault).*", "$1"),
          other("(BUG: Bad page \\w+) in process .*", "$1"),
          other("(BUG: using \\S+ in preemptible) \\[.*", "$1 code"),
          other("BUG \\S+ \\(.*\\): (.*)", "BUG: $1"),
          other("(BUG: [^:,(]*[^:,( ]).*", "$1"),
          of("Kernel panic - not syncing: (.*)", "kernel panic: $1", Family.MESSAGE));

  Optional<String> match(String line) {
    Matcher matcher = pattern.matcher(line);
    return matcher.matches() ? Optional.of(matcher.replaceFirst(template)) : Optional.empty();
  }

  private static Headline badAccess(String pattern, String template) {
    return of(pattern, template, Family.BAD_ACCESS);
  }

  private static Headline other(String pattern, String template) {
    return of(pattern, template, Family.OTHER);
  }

  private static Headline of(String pattern, String template, Family family) {
    return new Headline(Pattern.compile("^" + pattern + "$"), template, family);
  }
}
