package dev.ozz.core.oracle;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** What differs between two runs of one schedule, such as a time or a key's serial number. */
final class UnstableValues {
  private final Set<Long> values = new HashSet<>();
  private final Map<Long, BitSet> words = new HashMap<>();

  /** Takes two runs of one schedule, and says whether they show more that is unstable. */
  boolean learn(Outcome one, Outcome other) {
    Outcome first = leaveOut(one);
    Outcome second = leaveOut(other);
    boolean more = false;
    for (Map.Entry<Long, Part> entry : first.parts().entrySet()) {
      Part mine = entry.getValue();
      Part theirs = second.get(entry.getKey());
      if (!mine.returned() || !theirs.returned() || mine.errno() != theirs.errno()) {
        continue;
      }
      more |= mine.value() != theirs.value() && values.add(entry.getKey());
      for (int i = 0; i < Math.min(mine.words().size(), theirs.words().size()); i++) {
        if (mine.words().getInt(i) != theirs.words().getInt(i)) {
          words.computeIfAbsent(entry.getKey(), key -> new BitSet()).set(i);
          more = true;
        }
      }
    }
    return more;
  }

  /** The outcome with a zero for each of them. */
  Outcome leaveOut(Outcome outcome) {
    Map<Long, Part> parts = new LinkedHashMap<>(outcome.parts());
    parts.replaceAll(
        (key, part) ->
            new Part(
                part.waited(),
                values.contains(key) ? 0 : part.value(),
                part.errno(),
                stableWords(key, part.words())));
    return new Outcome(parts);
  }

  private IntList stableWords(long key, IntList all) {
    BitSet unstable = words.get(key);
    if (unstable == null) {
      return all;
    }
    IntList stable = new IntArrayList(all);
    unstable.stream().filter(i -> i < stable.size()).forEach(i -> stable.set(i, 0));
    return stable;
  }
}
