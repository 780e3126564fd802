package dev.ozz.core.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.program.DataArea;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Writes steps as a program. Their memory moves to the data area page by page, so that what lay
 * together, or at one address in several calls, still does.
 */
final class StepWriter {
  private final NavigableMap<Long, Long> movedTo = new TreeMap<>();
  private final Map<Step.Resource, String> names = new HashMap<>();

  private StepWriter(List<Step> steps) {
    AddressSpace used = new AddressSpace();
    for (Step.Part part : steps.stream().flatMap(Step::parts).toList()) {
      if (part instanceof Step.Pointer pointer) {
        use(used, pointer.address(), pointer.size());
      } else if (part instanceof Step.Pages pages) {
        use(used, pages.address(), pages.size());
      }
    }
    long free = DataArea.WRITTEN_BASE;
    for (Map.Entry<Long, Long> range : used.ranges().entrySet()) {
      movedTo.put(range.getKey(), free);
      // A spare page, since a call may go further than it did in the recording.
      free += range.getValue() - range.getKey() + AddressSpace.PAGE;
    }
  }

  static String write(List<Step> steps) {
    StepWriter writer = new StepWriter(steps);
    return steps.stream().map(writer::line).collect(Collectors.joining());
  }

  private static void use(AddressSpace used, long address, long size) {
    used.add(AddressSpace.pageOf(address), AddressSpace.pageAfter(address + Math.max(1, size)));
  }

  private String line(Step step) {
    Step.Resource result = step.result();
    return "%s%s(%s)\n"
        .formatted(
            result == null ? "" : nameOf(result) + " = ",
            step.name(),
            step.arguments().stream()
                .map(part -> write(part, false))
                .collect(Collectors.joining(", ")));
  }

  private String write(Step.Part part, boolean inMemory) {
    if (part instanceof Step.Constant number) {
      return "@int=0x%x".formatted(number.value());
    }
    if (part instanceof Step.Use use) {
      return "@res%s=%s".formatted(inMemory ? use.size() * Byte.SIZE : "", nameOf(use.resource()));
    }
    if (part instanceof Step.Made made) {
      return "@new%d=<%s=>0x0".formatted(made.size() * Byte.SIZE, nameOf(made.resource()));
    }
    if (part instanceof Step.Pages pages) {
      return "@vma=&(0x%x/0x%x)=nil".formatted(moved(pages.address()), pages.size());
    }
    if (part instanceof Step.Pointer pointer) {
      return "@ptr=&(0x%x)=[%s]"
          .formatted(
              moved(pointer.address()),
              pointer.target().stream()
                  .map(one -> write(one, true))
                  .collect(Collectors.joining(", ")));
    }
    Step.Bytes bytes = (Step.Bytes) part;
    return switch (bytes.direction()) {
      case OUT -> "@out=\"\"/" + bytes.content().length();
      case IN -> "@in=" + quoted(bytes);
      case INOUT -> "@inout=" + quoted(bytes);
    };
  }

  private static String quoted(Step.Bytes bytes) {
    return '"' + HexFormat.of().formatHex(bytes.content().getBytes(ISO_8859_1)) + '"';
  }

  private long moved(long address) {
    Map.Entry<Long, Long> range = Objects.requireNonNull(movedTo.floorEntry(address));
    return range.getValue() + address - range.getKey();
  }

  private String nameOf(Step.Resource resource) {
    int next = names.size();
    return names.computeIfAbsent(resource, unused -> "r" + next);
  }
}
