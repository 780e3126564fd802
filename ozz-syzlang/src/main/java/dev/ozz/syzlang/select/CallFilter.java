package dev.ozz.syzlang.select;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.type.CallAttribute;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which calls a user wants, and which the executor and the kernel can make. */
public final class CallFilter {
  /** Whether hand-written calls, machine-written calls or both are used. */
  public enum Mode {
    MANUAL,
    AUTO,
    ANY
  }

  private final List<String> enable;
  private final List<String> disable;
  private final Set<String> pseudoCalls;
  private final Mode mode;
  private final Map<Syscall, String> unsupported;

  /**
   * A pattern is a full name, a base name, or a prefix and a final {@code *}.
   *
   * @param enable patterns; with none, all calls are enabled
   * @param disable patterns, which win over those that enable
   * @param pseudoCalls the base names of the pseudo-calls that the executor implements
   */
  public CallFilter(List<String> enable, List<String> disable, Set<String> pseudoCalls) {
    this(enable, disable, pseudoCalls, Mode.MANUAL, Map.of());
  }

  private CallFilter(
      List<String> enable,
      List<String> disable,
      Set<String> pseudoCalls,
      Mode mode,
      Map<Syscall, String> unsupported) {
    this.enable = List.copyOf(enable);
    this.disable = List.copyOf(disable);
    this.pseudoCalls = Set.copyOf(pseudoCalls);
    this.mode = mode;
    this.unsupported = Map.copyOf(unsupported);
  }

  /** The same filter in another mode. */
  public CallFilter withMode(Mode replacement) {
    return new CallFilter(enable, disable, pseudoCalls, replacement, unsupported);
  }

  /** The same filter, less the calls that the kernel cannot make, each with the reason. */
  public CallFilter withUnsupported(Map<Syscall, String> reasons) {
    return new CallFilter(enable, disable, pseudoCalls, mode, reasons);
  }

  /** Whether a pattern takes in the call of this name. */
  public static boolean matches(String pattern, String name) {
    return pattern.endsWith("*")
        ? name.startsWith(pattern.substring(0, pattern.length() - 1))
        : name.equals(pattern) || Syscall.baseNameOf(name).equals(pattern);
  }

  /** Returns this filter if each of its patterns matches a call. */
  public CallFilter checkPatterns(Descriptions descriptions) {
    enable.forEach(pattern -> checkPattern(descriptions, pattern, true));
    disable.forEach(pattern -> checkPattern(descriptions, pattern, false));
    return this;
  }

  private static void checkPattern(Descriptions descriptions, String pattern, boolean enabling) {
    if (descriptions.calls().stream().anyMatch(call -> matches(pattern, call.name()))) {
      return;
    }
    Optional<String> dropped =
        descriptions.dropped().keySet().stream().filter(name -> matches(pattern, name)).findFirst();
    if (dropped.isEmpty()) {
      throw new SyzlangException(
          "'%s' matches no call in %s. Give a call's name, or a prefix and a final *."
              .formatted(SourceText.excerpt(pattern), descriptions.origin()));
    }
    if (enabling) {
      throw new SyzlangException(
          "cannot enable %s: %s. ozz read %s; define it there, or run `ozz syz extract`."
              .formatted(
                  dropped.get(), descriptions.dropped().get(dropped.get()), descriptions.origin()));
    }
  }

  boolean disables(Syscall call) {
    return disable.stream().anyMatch(pattern -> matches(pattern, call.name()));
  }

  /** Why the user does not want this call, if that is so. */
  Optional<String> whyUnwanted(Syscall call) {
    if (disables(call)) {
      return Optional.of("it is disabled");
    }
    if (!enable.isEmpty() && enable.stream().noneMatch(pattern -> matches(pattern, call.name()))) {
      return Optional.of("it is not enabled");
    }
    boolean inMode =
        mode == Mode.ANY
            || call.is(CallAttribute.AUTOMATIC_HELPER)
            || call.is(CallAttribute.AUTOMATIC) == (mode == Mode.AUTO);
    return inMode || enable.contains(call.name())
        ? Optional.empty()
        : Optional.of("descriptions_mode is " + mode.name().toLowerCase(Locale.ROOT));
  }

  /** Why this call cannot be made whatever resources there are, if that is so. */
  Optional<String> whyImpossible(Syscall call) {
    if (call.is(CallAttribute.DISABLED)) {
      return Optional.of("its description disables it");
    }
    if (call.is(CallAttribute.SNAPSHOT)) {
      return Optional.of("it is safe only if the guest is restored after each program");
    }
    if (call.isPseudo() && !pseudoCalls.contains(call.baseName())) {
      return Optional.of("the executor does not implement " + call.baseName());
    }
    return Optional.ofNullable(unsupported.get(call));
  }
}
