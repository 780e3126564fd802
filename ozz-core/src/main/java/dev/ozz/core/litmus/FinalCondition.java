package dev.ozz.core.litmus;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a test asks of its final states.
 *
 * @param places the name of each value of a state
 * @param variables the name of each variable, for values that are addresses
 */
record FinalCondition(
    List<String> places,
    List<String> variables,
    Predicate<List<Value>> filter,
    Predicate<List<Value>> exists) {

  /** As herd7 prints it. */
  String describe(List<Value> state) {
    return IntStream.range(0, state.size())
        .mapToObj(i -> places.get(i) + "=" + describe(state.get(i)) + ";")
        .collect(Collectors.joining(" "));
  }

  private String describe(Value value) {
    if (!value.isAddress()) {
      return Long.toString(value.number());
    }
    return value.number() < variables.size() ? variables.get((int) value.number()) : "?";
  }
}
