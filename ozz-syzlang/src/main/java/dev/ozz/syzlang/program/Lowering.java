package dev.ozz.syzlang.program;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Storage;
import dev.ozz.syzlang.type.StructLayout;
import dev.ozz.syzlang.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compiles a program's types away, leaving what the executor does. */
public final class Lowering {
  private final Set<Variable> used;
  private final Map<Variable, Integer> slots = new HashMap<>();
  private final List<MemoryWrite> writes = new ArrayList<>();
  private final List<ExecutableCall.ResultRead> reads = new ArrayList<>();
  private final OutputRanges outputs = new OutputRanges();
  private final List<Place> checksums = new ArrayList<>();

  private Lowering(Program program) {
    used = program.usedVariables();
  }

  /** Per-process values are those of process 0. */
  public static Executable lower(Program program) {
    Lowering lowering = new Lowering(program);
    List<ExecutableCall> calls = program.calls().stream().map(lowering::call).toList();
    return new Executable(calls, lowering.slots.size());
  }

  /** The number that the kernel gets. */
  static long numberOf(Value.Scalar scalar) {
    if (scalar.type() instanceof ScalarType.PerProcess type) {
      return scalar.number() == type.defaultValue() ? 0 : type.start() + scalar.number();
    }
    return scalar.number();
  }

  private ExecutableCall call(Call call) {
    writes.clear();
    reads.clear();
    checksums.clear();
    Variable result = call.result();
    int slot = result != null && used.contains(result) ? slot(result) : ExecutableCall.NO_SLOT;
    List<Operand> arguments = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      arguments.add(argument(Place.ofArgument(call, i)));
    }
    writes.addAll(Checksums.of(checksums));
    return new ExecutableCall(
        call.syscall().baseName(),
        call.syscall().number(),
        writes,
        arguments,
        slot,
        reads,
        outputs.take(),
        call.properties().async(),
        call.properties().reruns(),
        call.properties().failNth(),
        call.syscall().extraTimeoutMillis());
  }

  private Operand argument(Place place) {
    if (place.value() instanceof Value.Choice) {
      return argument(place.part(0));
    }
    if (place.value() instanceof Value.Scalar scalar) {
      return new Operand.Constant(scalar.type().storage().inMemoryOrder(numberOf(scalar)));
    }
    return operand(place);
  }

  /** The number that stands for a value. For a pointer, this also writes the target. */
  private Operand operand(Place place) {
    Value value = place.value();
    if (value instanceof Value.Handle handle) {
      Value.Use use = handle.use();
      return use == null
          ? new Operand.Constant(handle.literal())
          : new Operand.Result(
              slot(use.variable()), use.divisor(), use.addend(), handle.type().defaultValue());
    }
    if (value instanceof Value.Pointer pointer) {
      long address = Executable.DATA_ADDRESS + pointer.offset();
      store(place.part(0), address, 0);
      return new Operand.Constant(address);
    }
    if (value instanceof Value.Pages pages) {
      return new Operand.Constant(Executable.DATA_ADDRESS + pages.offset());
    }
    return new Operand.Constant(
        value instanceof Value.SpecialPointer special
            ? Value.SpecialPointer.ADDRESSES.get(special.index())
            : numberOf((Value.Scalar) value));
  }

  private void store(Place place, long address, int bitOffset) {
    Value value = place.value();
    if (value instanceof Value.Struct struct) {
      StructLayout layout = struct.layout();
      for (int i = 0; i < struct.parts().size(); i++) {
        store(place.part(i), address + layout.offset(i), layout.bitOffset(i));
      }
    } else if (value instanceof Value.Array || value instanceof Value.Choice) {
      long next = address;
      for (int i = 0; i < value.parts().size(); i++) {
        store(place.part(i), next, 0);
        next += value.parts().get(i).size();
      }
    } else if (value instanceof Value.Data data) {
      if (place.direction() != Direction.OUT && data.size() > 0) {
        writes.add(new MemoryWrite.Bytes(address, data.bytes()));
      }
      if (place.direction() != Direction.IN) {
        outputs.add(address, data.size());
      }
    } else {
      storeNumber(place, address, bitOffset);
    }
  }

  private void storeNumber(Place place, long address, int bitOffset) {
    Type type = place.value().type();
    Storage storage =
        type instanceof ScalarType scalar ? scalar.storage() : Storage.plain(Type.POINTER_BYTES);
    if (place.value() instanceof Value.Handle handle
        && handle.defines() != null
        && used.contains(handle.defines())) {
      reads.add(new ExecutableCall.ResultRead(address, storage.bytes(), slot(handle.defines())));
    }
    if (place.direction() != Direction.IN) {
      outputs.add(address, storage.size());
    }
    Operand operand = operand(place);
    if (place.direction() != Direction.OUT) {
      writes.add(
          new MemoryWrite.Scalar(
              address, storage.size(), storage.format(), bitOffset, storage.bitLength(), operand));
      if (type instanceof ScalarType.Checksum) {
        checksums.add(place);
      }
    }
  }

  private int slot(Variable variable) {
    int next = slots.size();
    return slots.computeIfAbsent(variable, unused -> next);
  }
}
