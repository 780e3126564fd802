package dev.ozz.syzlang.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.type.Direction;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Writes the calls of one program, in order, in canonical form. */
final class CallWriter {
  private final Set<Variable> used;
  private final Map<Variable, String> names = new HashMap<>();
  private final StringBuilder out = new StringBuilder();

  CallWriter(Set<Variable> used) {
    this.used = used;
  }

  String write(Call call) {
    out.setLength(0);
    if (call.result() != null && used.contains(call.result())) {
      out.append(name(call.result())).append(" = ");
    }
    out.append(call.syscall().name()).append('(');
    for (int i = 0; i < call.arguments().size(); i++) {
      out.append(i == 0 ? "" : ", ");
      value(Place.ofArgument(call, i));
    }
    return out.append(')').append(properties(call.properties())).toString();
  }

  private static String properties(Call.Properties properties) {
    StringJoiner list = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (properties.failNth() != 0) {
      list.add("fail_nth: " + properties.failNth());
    }
    if (properties.async()) {
      list.add("async");
    }
    if (properties.reruns() != 0) {
      list.add("rerun: " + properties.reruns());
    }
    return list.toString();
  }

  private void value(Place place) {
    Value value = place.value();
    if (value instanceof Value.Scalar scalar) {
      hex(scalar.number());
    } else if (value instanceof Value.Handle handle) {
      handle(handle);
    } else if (value instanceof Value.SpecialPointer special) {
      hex(-special.index());
    } else if (value instanceof Value.Pages pages) {
      address(pages.offset());
      out.append("/0x").append(Long.toHexString(pages.bytes())).append(")=nil");
    } else if (value instanceof Value.Pointer pointer) {
      address(pointer.offset());
      out.append(pointer.isFlattened() ? ")=ANY" : ")");
      assigned(place.part(0), pointer.isFlattened());
    } else if (value instanceof Value.Choice choice) {
      out.append('@').append(choice.option().name());
      assigned(place.part(0), false);
    } else if (value instanceof Value.Data data) {
      data(data, place);
    } else {
      members(place);
    }
  }

  private void data(Value.Data data, Place place) {
    // The default of a string with several values is none of them, so it has no quoted form.
    boolean unset =
        place.direction() != Direction.OUT
            && data.type().isEnumerated()
            && data.content().isEmpty()
            && !data.type().values().contains(new String(data.bytes(), ISO_8859_1));
    out.append(unset ? "nil" : DataText.write(data, place.direction()));
  }

  private void handle(Value.Handle handle) {
    if (handle.defines() != null && used.contains(handle.defines())) {
      out.append('<').append(name(handle.defines())).append("=>");
    }
    Value.Use use = handle.use();
    if (use == null) {
      hex(handle.literal());
      return;
    }
    out.append(name(use.variable()));
    if (use.divisor() != 1) {
      out.append('/').append(Long.toUnsignedString(use.divisor()));
    }
    if (use.addend() != 0) {
      out.append('+').append(Long.toUnsignedString(use.addend()));
    }
  }

  private void members(Place holder) {
    boolean struct = holder.value() instanceof Value.Struct;
    int count = holder.value().parts().size();
    if (!(holder.value() instanceof Value.Array array) || array.type().count().isFixed()) {
      while (count > 0 && isDefault(holder.part(count - 1))) {
        count--;
      }
    }
    out.append(struct ? '{' : '[');
    for (int i = 0; i < count; i++) {
      out.append(i == 0 ? "" : ", ");
      value(holder.part(i));
    }
    out.append(struct ? '}' : ']');
  }

  private void assigned(Place place, boolean evenIfDefault) {
    if (evenIfDefault || !isDefault(place)) {
      out.append('=');
      value(place);
    }
  }

  private boolean isDefault(Place place) {
    return Defaults.isDefault(place.value(), place.direction(), used);
  }

  private void address(long offset) {
    out.append("&(");
    hex(DataArea.WRITTEN_BASE + offset);
  }

  private void hex(long number) {
    out.append("0x").append(Long.toHexString(number));
  }

  private String name(Variable variable) {
    int next = names.size();
    return names.computeIfAbsent(variable, unused -> "r" + next);
  }
}
