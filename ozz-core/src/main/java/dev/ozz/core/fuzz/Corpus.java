package dev.ozz.core.fuzz;

import dev.ozz.core.workdir.ContentFolder;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.random.RandomGenerator;

/** The programs worth mutating, shared by all guests. */
final class Corpus {
  /** Longer programs earn no more attention, since they also cost more to run. */
  private static final int MAX_DEPTH = 8;

  private static final int MAX_CREDITED_EDGES = 48;
  private static final double FOCUS_SHARE = 0.8;

  private final ContentFolder folder;
  private final Set<Program> members = new HashSet<>();
  private final List<Program> programs = Collections.synchronizedList(new ArrayList<>());
  private final Set<Path> files = new HashSet<>();
  private final Queue<Turn> inFocus = new PriorityQueue<>(Comparator.comparingDouble(Turn::spent));
  private final Queue<Turn> others = new PriorityQueue<>(Comparator.comparingDouble(Turn::spent));

  /** How much attention a program has had, in units of what it deserves. */
  private record Turn(Program program, double weight, double spent) {}

  Corpus(ContentFolder folder) {
    this.folder = folder;
  }

  /**
   * Adds a minimised program. Each of its calls is needed, so a longer one stands for kernel state
   * that is harder to reach, and gets more turns. So does one that brought many edges, since it has
   * opened new code and not just another way through the old. One that is slow gets fewer.
   */
  synchronized boolean add(Program program, boolean reachesFocus, int newEdges, double cost) {
    if (!members.add(program)) {
      return false;
    }
    files.add(folder.add(program.text()));
    programs.add(program);
    int depth = Math.min(program.size(), MAX_DEPTH);
    double weight = depth * depth * Math.min(newEdges, MAX_CREDITED_EDGES) / (cost * cost);
    (reachesFocus ? inFocus : others).add(new Turn(program, weight, 0));
    return true;
  }

  /** The program that is furthest behind its share. So a new one is explored at once. */
  synchronized Program next(RandomGenerator random) {
    boolean focused = others.isEmpty() || (!inFocus.isEmpty() && random.nextDouble() < FOCUS_SHARE);
    Queue<Turn> turns = focused ? inFocus : others;
    Turn turn = turns.remove();
    turns.add(new Turn(turn.program(), turn.weight(), turn.spent() + 1 / turn.weight()));
    return turn.program();
  }

  synchronized boolean contains(Program program) {
    return members.contains(program);
  }

  synchronized boolean wrote(Path file) {
    return files.contains(file);
  }

  /** A view that only grows. Other threads add to it, so it is for indexing, not for iterating. */
  List<Program> programs() {
    return Collections.unmodifiableList(programs);
  }
}
