package dev.ozz.core.recording;

import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.Stop;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.recorded.RecordedCalls;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Direction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The programs that a recording gives, and what could not be carried over into them. */
final class Recording {
  static final int MAX_CALLS = 4000;
  static final Duration MAX_TIME = Duration.ofSeconds(20);
  static final Duration MAX_BUSY_TIME = Duration.ofSeconds(1);
  static final int MAX_PROGRAMS = 64;

  private static final Logger LOG = LoggerFactory.getLogger(Recording.class);
  private static final int SIGNAL_MASK = 0x7f;

  private final Map<Program, List<Step>> programs = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  Recording(List<Stop> stops) {
    Omissions omissions = new Omissions();
    StepFinder finder = new StepFinder(stops, omissions);
    Splitter splitter = new Splitter(finder.steps());
    Set<List<Object>> forms = new HashSet<>();
    int surplus = 0;
    for (List<Step> steps : splitter.split()) {
      if (!forms.add(formOf(steps))) {
        continue;
      }
      if (programs.size() == MAX_PROGRAMS) {
        surplus++;
      } else {
        parse(steps, omissions).ifPresent(program -> programs.putIfAbsent(program, steps));
      }
    }
    ending(stops, finder.output()).ifPresent(notes::add);
    finder.missingDevices().stream()
        .limit(3)
        .forEach(
            path ->
                notes.add("the guest has no %s; it may need --module or --config".formatted(path)));
    omissions.describe().forEach(notes::add);
    if (splitter.hasFolded()) {
      notes.add("left out calls that only repeat earlier ones");
    }
    if (surplus > 0) {
      notes.add(
          "left out %d more programs: a file gives at most %d".formatted(surplus, MAX_PROGRAMS));
    }
  }

  List<Program> programs() {
    return List.copyOf(programs.keySet());
  }

  /** What each call of one of the programs gave when it was recorded. */
  List<Step> stepsOf(Program program) {
    return Objects.requireNonNull(programs.get(program));
  }

  List<String> notes() {
    return notes;
  }

  /** The same for two rounds of a loop, although their stacks hold other leftovers. */
  private static List<Object> formOf(List<Step> steps) {
    List<Integer> positions = steps.stream().map(Step::position).toList();
    List<Object> form = new ArrayList<>();
    for (Step step : steps) {
      form.add(step.name());
      for (Step.Part part : step.parts().toList()) {
        if (part instanceof Step.Use use) {
          form.add(List.of(positions.indexOf(use.resource().maker()), use.resource().number()));
        } else if (part instanceof Step.Constant
            || (part instanceof Step.Bytes bytes && bytes.direction() == Direction.IN)) {
          form.add(part);
        }
      }
    }
    return form;
  }

  private static Optional<Program> parse(List<Step> steps, Omissions omissions) {
    try {
      Program program =
          new ProgramParser(RecordedCalls.descriptions(), ProgramParser.Mode.LENIENT)
              .parse("recording", StepWriter.write(steps))
              .program();
      if (Job.fits(Lowering.lower(program))) {
        return Optional.of(program);
      }
    } catch (SyzlangException e) {
      LOG.debug("a recorded program is over a limit", e);
    }
    steps.forEach(
        step -> omissions.note(step.baseName(), "together they need more than a program can hold"));
    return Optional.empty();
  }

  private static Optional<String> ending(List<Stop> stops, String output) {
    for (Stop stop : stops) {
      switch (stop.kind()) {
        case OUT_OF_CALLS -> {
          return Optional.of("it was stopped after %d system calls".formatted(MAX_CALLS));
        }
        case OUT_OF_TIME -> {
          return Optional.of(
              "it was stopped after %d seconds, or %d second of processor time"
                  .formatted(MAX_TIME.toSeconds(), MAX_BUSY_TIME.toSeconds()));
        }
        case OUT_OF_ROOM -> {
          return Optional.of("it was stopped when its calls had passed 6 MiB of memory");
        }
        default -> {}
      }
    }
    String last =
        output
            .lines()
            .filter(line -> !line.isBlank())
            .reduce((one, next) -> next)
            .map(line -> ", after it printed: " + line.strip())
            .orElse("");
    return stops.stream()
        .filter(stop -> stop.kind() == Stop.Kind.ENDED && stop.task() == stops.get(0).task())
        .map(Stop::value)
        .filter(status -> status != 0)
        .findFirst()
        .map(
            status ->
                (status & SIGNAL_MASK) == 0
                    ? "it exited with status " + (status >> Byte.SIZE) + last
                    : "it died of signal " + (status & SIGNAL_MASK) + last);
  }
}
