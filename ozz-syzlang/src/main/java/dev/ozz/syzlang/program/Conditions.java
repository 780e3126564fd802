package dev.ozz.syzlang.program;

import dev.ozz.syzlang.type.Condition;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Field;
import java.util.List;
import java.util.function.BiFunction;

/** Keeps the options of conditional unions in step with the fields that they depend on. */
public final class Conditions {
  private Conditions() {}

  /**
   * Replaces each option that is unsettled, or whose condition is false, by the first that holds.
   *
   * @param fill makes the value of an option, given the direction of its union
   */
  public static Call settle(Call call, BiFunction<Field, Direction, Value> fill) {
    return call.rewrite(
        place -> {
          if (!(place.value() instanceof Value.Choice choice)
              || (choice.settled() && holds(place))) {
            return place.value();
          }
          List<Field> options = choice.type().fields();
          int index = 0;
          while (index < options.size() - 1 && !holds(place, options.get(index))) {
            index++;
          }
          Value value = fill.apply(options.get(index), place.direction());
          return new Value.Choice(choice.type(), index, value, true);
        });
  }

  /** False only for a union whose chosen option has a condition that is false. */
  public static boolean holds(Place place) {
    return !(place.value() instanceof Value.Choice choice) || holds(place, choice.option());
  }

  private static boolean holds(Place union, Field option) {
    Condition condition = option.condition();
    return condition == null || condition.evaluate(path -> integerAt(union.part(0), path)) != 0;
  }

  private static long integerAt(Place from, List<String> path) {
    Place target = FieldPaths.resolve(from, path);
    return target != null
            && FieldPaths.followPointers(target).value() instanceof Value.Scalar scalar
        ? scalar.number()
        : 0;
  }
}
