package dev.ozz.core.litmus;

import dev.ozz.core.litmus.grammar.LitmusParser.ComparisonContext;
import dev.ozz.core.litmus.grammar.LitmusParser.ConditionContext;
import dev.ozz.core.litmus.grammar.LitmusParser.ConjunctionContext;
import dev.ozz.core.litmus.grammar.LitmusParser.DisjunctionContext;
import dev.ozz.core.litmus.grammar.LitmusParser.GroupContext;
import dev.ozz.core.litmus.grammar.LitmusParser.InitialContext;
import dev.ozz.core.litmus.grammar.LitmusParser.InitialValueContext;
import dev.ozz.core.litmus.grammar.LitmusParser.NegationContext;
import dev.ozz.core.litmus.grammar.LitmusParser.ParameterContext;
import dev.ozz.core.litmus.grammar.LitmusParser.PlaceContext;
import dev.ozz.core.litmus.grammar.LitmusParser.TestContext;
import dev.ozz.core.litmus.grammar.LitmusParser.ThreadContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a parse tree into what the guest runs and what the host asks of the result. */
final class Translator {
  private final TestContext test;
  private final Names variables = new Names("variables", Layout.VARIABLES);
  private final Names domains = new Names("SRCU domains", Layout.DOMAINS);
  private final Names saved = new Names("registers in its final state", Layout.REGISTERS);
  private final List<Names> registers =
      Stream.generate(() -> new Names("registers in a thread", Layout.REGISTERS))
          .limit(Layout.THREADS)
          .toList();
  private final Map<String, Value> initial = new HashMap<>();

  /** The places of the final state, in order, each with its slot. */
  private final Map<String, Integer> slots = new LinkedHashMap<>();

  private Translator(TestContext test) {
    this.test = test;
  }

  static Content.Translated translate(TestContext test) {
    return new Translator(test).translate();
  }

  private Content.Translated translate() {
    checkShape();
    test.initial().forEach(this::initialise);
    test.thread().forEach(thread -> thread.parameter().forEach(this::declare));
    List<String> bodies = new ArrayList<>();
    for (ThreadContext thread : test.thread()) {
      bodies.add(
          ThreadTranslator.translate(thread, variables, domains, registers.get(bodies.size())));
    }
    Predicate<List<Value>> exists = condition(test.question().condition());
    Predicate<List<Value>> filter =
        test.filter() == null ? state -> true : condition(test.filter().condition());
    if (test.locations() != null) {
      test.locations().place().stream().filter(this::isKnown).forEach(this::position);
    }
    TranslatedTest translated =
        new TranslatedTest(
            variables.all().stream().map(name -> initial.getOrDefault(name, Value.ZERO)).toList(),
            IntStream.range(0, Layout.THREADS)
                .mapToObj(
                    thread -> function(thread, thread < bodies.size() ? bodies.get(thread) : ""))
                .toList(),
            List.copyOf(slots.values()));
    return new Content.Translated(
        translated,
        new FinalCondition(List.copyOf(slots.keySet()), variables.all(), filter, exists));
  }

  private void checkShape() {
    for (int i = 0; i < test.thread().size(); i++) {
      ThreadContext thread = test.thread(i);
      if (!thread.NAME().getText().equals("P" + i)) {
        throw new Malformed(thread.NAME().getSymbol(), "this thread must be named P" + i);
      }
    }
    if (test.thread().size() > Layout.THREADS) {
      throw new Unsupported("it has " + test.thread().size() + " threads, and ozz runs two");
    }
    if (test.question().universal != null) {
      throw new Unsupported(test.question().universal, "ozz answers exists, not forall");
    }
  }

  private void declare(ParameterContext parameter) {
    ThreadTranslator.checkType(parameter.type());
    variables.indexOf(parameter.NAME().getText());
  }

  private void initialise(InitialContext entry) {
    if (entry.type() != null) {
      ThreadTranslator.checkType(entry.type());
    }
    namesOf(entry.place()).indexOf(entry.place().NAME().getText());
    if (entry.initialValue() != null) {
      initial.put(nameOf(entry.place()), value(entry.initialValue()));
    }
  }

  private Value value(InitialValueContext value) {
    if (value.initialValue() != null) {
      return value(value.initialValue());
    }
    if (value.number() != null) {
      return Value.of(Syntax.number(value.number()));
    }
    String name = value.NAME().getText();
    return name.equals("NULL") ? Value.ZERO : Value.addressOf(variables.indexOf(name));
  }

  /** Puts the registers' first values before the statements, and saves their last ones. */
  private String function(int thread, String statements) {
    StringBuilder start = new StringBuilder();
    StringBuilder end = new StringBuilder();
    List<String> names = registers.get(thread).all();
    for (int i = 0; i < names.size(); i++) {
      String place = thread + ":" + names.get(i);
      String first = initial.getOrDefault(place, Value.ZERO).inC();
      start.append("\tlong r%s __maybe_unused = %s;\n".formatted(i, first));
      if (saved.has(place)) {
        end.append("\t__sanitizer_cov_litmus_save(%s, r%s);\n".formatted(saved.indexOf(place), i));
      }
    }
    return start + statements + end;
  }

  private Predicate<List<Value>> condition(ConditionContext condition) {
    if (condition instanceof NegationContext negation) {
      return condition(negation.condition()).negate();
    }
    if (condition instanceof ConjunctionContext both) {
      return condition(both.condition(0)).and(condition(both.condition(1)));
    }
    if (condition instanceof DisjunctionContext either) {
      return condition(either.condition(0)).or(condition(either.condition(1)));
    }
    if (condition instanceof GroupContext group) {
      return condition(group.condition());
    }
    if (condition instanceof ComparisonContext comparison) {
      int left = position(comparison.place(0));
      Function<List<Value>, Value> right = operand(comparison);
      boolean equal = !comparison.operator.getText().equals("!=");
      return state -> state.get(left).equals(right.apply(state)) == equal;
    }
    return switch (condition.getText()) {
      case "true" -> state -> true;
      case "false" -> state -> false;
      default -> throw new Malformed(condition.getStart(), "expected a comparison, such as x=1");
    };
  }

  /** On the right of a comparison, a variable's name stands for its address. */
  private Function<List<Value>, Value> operand(ComparisonContext comparison) {
    if (comparison.number() != null) {
      Value number = Value.of(Syntax.number(comparison.number()));
      return state -> number;
    }
    PlaceContext place = comparison.place(1);
    if (place.getChildCount() > 1) {
      int position = position(place);
      return state -> state.get(position);
    }
    requireKnown(place);
    Value address = Value.addressOf(variables.indexOf(nameOf(place)));
    return state -> address;
  }

  /** Where the place is in a final state, which it joins if need be. */
  private int position(PlaceContext place) {
    requireKnown(place);
    String name = nameOf(place);
    slots.putIfAbsent(
        name,
        place.NUMBER() == null ? variables.indexOf(name) : Layout.VARIABLES + saved.indexOf(name));
    return List.copyOf(slots.keySet()).indexOf(name);
  }

  private void requireKnown(PlaceContext place) {
    if (!isKnown(place)) {
      throw new Unsupported(place.getStart(), "unknown name " + nameOf(place));
    }
  }

  private boolean isKnown(PlaceContext place) {
    return namesOf(place).has(place.NAME().getText());
  }

  private Names namesOf(PlaceContext place) {
    if (place.NUMBER() == null) {
      return variables;
    }
    long thread = Syntax.number(place.NUMBER());
    if (thread >= test.thread().size()) {
      throw new Malformed(place.getStart(), "there is no thread P" + thread);
    }
    return registers.get((int) thread);
  }

  private static String nameOf(PlaceContext place) {
    String name = place.NAME().getText();
    return place.NUMBER() == null ? name : Syntax.number(place.NUMBER()) + ":" + name;
  }
}
