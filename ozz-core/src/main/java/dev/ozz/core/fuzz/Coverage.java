package dev.ozz.core.fuzz;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;

/** The KCOV edges that any guest has seen. */
final class Coverage {
  /** Edges that the corpus has, or that a waiting program claims, or that proved flaky twice. */
  private final IntSet taken = new IntOpenHashSet();

  private final IntSet flakedOnce = new IntOpenHashSet();
  private final IntSet stable = new IntOpenHashSet();

  /** The new ones among {@code edges}. No other program is credited with them afterwards. */
  synchronized IntSet claim(IntList edges) {
    IntSet fresh = new IntOpenHashSet(0);
    for (int i = 0; i < edges.size(); i++) {
      if (taken.add(edges.getInt(i))) {
        fresh.add(edges.getInt(i));
      }
    }
    return fresh;
  }

  /** Keeps the claimed edges that a rerun showed again, and frees the rest for one more chance. */
  synchronized IntSet confirm(IntSet claimed, IntList rerun) {
    IntSet confirmed = new IntOpenHashSet(rerun);
    confirmed.retainAll(claimed);
    stable.addAll(confirmed);
    claimed
        .intStream()
        .filter(edge -> !confirmed.contains(edge) && flakedOnce.add(edge))
        .forEach(taken::remove);
    return confirmed;
  }

  synchronized int size() {
    return stable.size();
  }
}
