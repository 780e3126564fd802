package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Conditions;
import dev.ozz.syzlang.program.DataArea;
import dev.ozz.syzlang.program.Defaults;
import dev.ozz.syzlang.program.Lengths;
import dev.ozz.syzlang.program.Place;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.type.ScalarType;

/** Makes one exact change to a program, with no random choice. */
final class Edits {
  private Edits() {}

  /** Puts a value in a place of the call at {@code position}, and repairs what depends on it. */
  static Program replace(Program program, int position, Place place, Value value) {
    Call call = Conditions.settle(place.replace(value), Defaults::of);
    DataArea area = new DataArea();
    program.calls().forEach(area::reserve);
    call = area.place(call);
    boolean statesLength = value.type() instanceof ScalarType.Length;
    return program.with(position, statesLength ? call : Lengths.recompute(call));
  }
}
