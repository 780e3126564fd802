package dev.ozz.syzlang.text;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Conditions;
import dev.ozz.syzlang.program.Lengths;
import dev.ozz.syzlang.program.Place;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import dev.ozz.syzlang.recorded.RecordedCalls;
import dev.ozz.syzlang.type.CallAttribute;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Syscall;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Reads the calls of one program, in order, against their descriptions. */
final class CallBinder {
  private static final int MAX_PROPERTY = 1_000_000;

  private final Descriptions descriptions;
  private final Diagnostics diagnostics;
  private final DataBinder data;
  private final Map<String, Variable> results = new HashMap<>();

  CallBinder(Descriptions descriptions, Diagnostics diagnostics) {
    this.descriptions = descriptions;
    this.diagnostics = diagnostics;
    this.data = new DataBinder(diagnostics);
  }

  Call bind(Node.CallLine line) {
    Syscall syscall = syscall(line.name());
    ValueBinder values = new ValueBinder(diagnostics, data, results);
    Call call = new Call(syscall, values.arguments(syscall, line.arguments()), properties(line));
    checkConditions(Lengths.recompute(call, values::isAutomatic));
    call =
        Conditions.settle(
            call,
            (option, holder) -> values.defaultOf(option.type(), option.directionWithin(holder)));
    call = Lengths.recompute(call, values::isAutomatic);
    results.putAll(values.captured());
    // Real tests name the results of calls that return no resource. Only a use of one is a fault.
    if (line.result() != null && call.result() != null) {
      results.put(line.result(), call.result());
    }
    return call;
  }

  private Syscall syscall(String name) {
    Syscall syscall = descriptions.call(name).or(() -> RecordedCalls.named(name)).orElse(null);
    String dropped = descriptions.dropped().get(name);
    if (dropped != null) {
      throw diagnostics.error(
          name + " is not available: " + dropped, "Define it, or remove the call");
    }
    if (syscall == null) {
      throw diagnostics.error(
          "unknown call " + SourceText.excerpt(name) + ": it is not in " + descriptions.origin(),
          "Correct the name, or pass the descriptions that have it with --descriptions");
    }
    if (syscall.is(CallAttribute.DISABLED)) {
      throw diagnostics.error("the description of " + name + " disables it", "Remove the call");
    }
    return syscall;
  }

  private void checkConditions(Call call) {
    for (Place place : call.places()) {
      if (place.value() instanceof Value.Choice choice
          && choice.settled()
          && !Conditions.holds(place)) {
        throw diagnostics.error(
            "the condition of @%s is false (see %s)"
                .formatted(choice.option().name(), choice.type().origin()),
            "Choose an option whose condition holds");
      }
    }
  }

  private Call.Properties properties(Node.CallLine line) {
    Map<String, Long> written = new LinkedHashMap<>(line.properties());
    Call.Properties properties =
        new Call.Properties(
            take(written, "fail_nth"), take(written, "async") != 0, take(written, "rerun"));
    if (properties.failNth() != 0 && properties.reruns() != 0) {
      throw diagnostics.error("a call has both fail_nth and rerun", "Keep one");
    }
    for (String name : written.keySet()) {
      diagnostics.repair("unknown property " + SourceText.excerpt(name), "ignores it");
    }
    return properties;
  }

  private int take(Map<String, Long> written, String name) {
    long value = Objects.requireNonNullElse(written.remove(name), 0L);
    if (value < 0 || value > MAX_PROPERTY) {
      throw diagnostics.error(name + " is over " + MAX_PROPERTY, "Use a smaller number");
    }
    return (int) value;
  }
}
