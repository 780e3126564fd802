package dev.ozz.core.oracle;

import dev.ozz.core.pair.CallPair;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.SilentBug.Symptom;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.UserMemory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says what is wrong with an outcome that is not among those of in-order schedules. */
final class OutcomeComparison {
  /** These return how many events they have for the caller. */
  private static final Set<String> EVENT_CALLS =
      Set.of("poll", "ppoll", "select", "pselect6", "epoll_wait", "epoll_pwait", "epoll_pwait2");

  private static final int MAX_SHOWN = 3;

  private final CallPair pair;
  private final JobResult result;
  private final Outcome outcome;
  private final List<Outcome> usual;

  /** Those in which the same calls failed, or all if there are none. */
  private final List<Outcome> peers;

  private final boolean failuresAreUsual;

  OutcomeComparison(CallPair pair, JobResult result, Outcome outcome, Collection<Outcome> usual) {
    this.pair = pair;
    this.result = result;
    this.outcome = outcome;
    this.usual = List.copyOf(usual);
    List<Outcome> alike = usual.stream().filter(outcome::failsLike).toList();
    this.failuresAreUsual = !alike.isEmpty();
    this.peers = failuresAreUsual ? alike : this.usual;
  }

  /** The worst that can be said of it. */
  Optional<Anomaly> anomaly() {
    return lostWakeUp()
        .or(() -> first(this::lostEvent))
        .or(() -> first(this::wrongData))
        .or(this::wrongResult);
  }

  private Optional<Anomaly> first(Function<Long, Optional<Anomaly>> inPart) {
    return outcome.parts().keySet().stream().map(inPart).flatMap(Optional::stream).findFirst();
  }

  private Optional<Anomaly> lostWakeUp() {
    if (!peers.stream().allMatch(outcome::sleepsLongerThan)) {
      return Optional.empty();
    }
    BiPredicate<Long, Outcome> longer =
        (key, other) -> outcome.get(key).sleptLongerThan(other.get(key));
    // Of two waiters for one thing, either sleeps in order, and only both is too many.
    return first(key -> sleeper(key, peers.stream().allMatch(one -> longer.test(key, one))))
        .or(() -> first(key -> sleeper(key, longer.test(key, peers.get(0)))));
  }

  private Optional<Anomaly> sleeper(long key, boolean isIt) {
    if (!isIt) {
      return Optional.empty();
    }
    CallResult.Sleep sleep = result.calls().get((int) key).sleep();
    String what =
        switch (sleep) {
          case FOR_GOOD -> "never returns";
          case UNTIL_TIMEOUT -> "sleeps until its timeout";
          case NONE -> "sleeps until a later call wakes it";
        };
    List<Outcome> woken =
        peers.stream().filter(one -> outcome.get(key).sleptLongerThan(one.get(key))).toList();
    String unless = woken.size() < peers.size() ? ", or another call that sleeps here does" : "";
    return anomaly(Symptom.LOST_WAKE_UP, key, what, resultsOf(key, woken) + unless, false);
  }

  private Optional<Anomaly> lostEvent(long key) {
    Part part = outcome.get(key);
    boolean lost =
        isCall(key)
            && EVENT_CALLS.contains(pair.program().executable().calls().get((int) key).name())
            && part.returned()
            && part.errno() == 0
            && peers.stream().allMatch(one -> one.get(key).value() > part.value());
    return lost
        ? anomaly(
            Symptom.LOST_WAKE_UP,
            key,
            part.result() + ", and so misses an event",
            resultsOf(key, peers),
            false)
        : Optional.empty();
  }

  private Optional<Anomaly> wrongData(long key) {
    Part part = outcome.get(key);
    List<Part> same = withResultOf(key, peers);
    if (same.isEmpty()) {
      same = withResultOf(key, usual);
    }
    if (same.isEmpty()) {
      return (int) part.value() == UserMemory.POISON
          ? anomaly(
              Symptom.WRONG_DATA,
              key,
              "returns 0x%x, which nothing has written yet".formatted(part.value()),
              resultsOf(key, usual),
              false)
          : Optional.empty();
    }
    String where =
        isCall(key) ? part.result() + ", and its output has " : "has a mapping that ends up with ";
    return new DataComparison(part.words(), same.stream().map(Part::words).distinct().toList())
        .difference()
        .flatMap(
            difference ->
                anomaly(
                    Symptom.WRONG_DATA,
                    key,
                    where + difference.found(),
                    difference.usual(),
                    failuresAreUsual && difference.kind() == DataComparison.Kind.STALE));
  }

  private List<Part> withResultOf(long key, List<Outcome> among) {
    return among.stream().map(one -> one.get(key)).filter(outcome.get(key)::hasResultOf).toList();
  }

  /** The first part that no schedule gives together with those before it. */
  private Optional<Anomaly> wrongResult() {
    List<Outcome> agreeing = usual;
    List<String> context = new ArrayList<>();
    for (long key : outcome.parts().keySet()) {
      Part part = outcome.get(key);
      List<Outcome> still =
          agreeing.stream().filter(one -> answersAlike(part, one.get(key))).toList();
      if (still.isEmpty()) {
        boolean sameResult = !withResultOf(key, agreeing).isEmpty();
        boolean inContext = usual.stream().anyMatch(one -> answersAlike(part, one.get(key)));
        String what =
            (isCall(key) ? part.result() : "succeeds")
                + (sameResult ? " with an unusual mixture of values" : "")
                + (inContext ? " although " + String.join(" and ", context) : "");
        String inOrder =
            sameResult
                ? "those values never come together"
                : resultsOf(key, agreeing) + (inContext ? " in that case" : "");
        return anomaly(Symptom.WRONG_RESULT, key, what, inOrder, failuresAreUsual);
      }
      if (still.size() < agreeing.size()) {
        context.add("call %d %s".formatted(callOf(key), part.result()));
      }
      agreeing = still;
    }
    return Optional.empty();
  }

  /** To be woken sooner than in order is no fault. */
  private static boolean answersAlike(Part one, Part other) {
    return one.hasResultOf(other) && one.words().equals(other.words());
  }

  private String resultsOf(long key, List<Outcome> among) {
    return among.stream()
        .map(one -> one.get(key).result())
        .distinct()
        .limit(MAX_SHOWN)
        .collect(Collectors.joining(" or ", "it ", ""));
  }

  private Optional<Anomaly> anomaly(
      Symptom symptom, long key, String what, String inOrder, boolean onlyNumbers) {
    int call = callOf(key);
    return Optional.of(
        new Anomaly(
            new SilentBug(symptom, call, what, inOrder),
            pair.program().callNames().get(call),
            onlyNumbers));
  }

  private boolean isCall(long key) {
    return key >= 0 && key < result.calls().size();
  }

  /** A mapping belongs to the call that gave out its address. */
  private int callOf(long key) {
    if (isCall(key)) {
      return (int) key;
    }
    return IntStream.range(0, result.calls().size())
        .filter(call -> result.calls().get(call).value() == key)
        .findFirst()
        .orElse(Math.min(pair.second(), result.calls().size() - 1));
  }
}
