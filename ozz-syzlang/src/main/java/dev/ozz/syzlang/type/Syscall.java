package dev.ozz.syzlang.type;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One described variant of a system call or pseudo-call. Compared by identity. */
public final class Syscall {
  private final String name;
  private final String baseName;
  private final long number;
  private final List<Field> arguments;
  private final @Nullable Resource result;
  private final Set<CallAttribute> attributes;
  private final long extraTimeoutMillis;

  public Syscall(
      String name,
      long number,
      List<Field> arguments,
      @Nullable Resource result,
      Set<CallAttribute> attributes,
      long extraTimeoutMillis) {
    this.name = name;
    this.baseName = baseNameOf(name);
    this.number = number;
    this.arguments = List.copyOf(arguments);
    this.result = result;
    this.attributes = Set.copyOf(attributes);
    this.extraTimeoutMillis = extraTimeoutMillis;
  }

  /** The part of a call's name that comes before its variant. */
  public static String baseNameOf(String name) {
    int dollar = name.indexOf('$');
    return dollar < 0 ? name : name.substring(0, dollar);
  }

  /** Whether the executor, and not the kernel, implements the call of this name. */
  public static boolean isPseudoName(String name) {
    return name.startsWith("syz_");
  }

  public String name() {
    return name;
  }

  public String baseName() {
    return baseName;
  }

  public boolean isPseudo() {
    return isPseudoName(name);
  }

  /** The system call's number, or {@code ExecutableCall.PSEUDO}. */
  public long number() {
    return number;
  }

  public List<Field> arguments() {
    return arguments;
  }

  public @Nullable Resource result() {
    return result;
  }

  /** Whether the description gives the call this mark. */
  public boolean is(CallAttribute attribute) {
    return attributes.contains(attribute);
  }

  /** How much longer than usual a program with this call may take. */
  public long extraTimeoutMillis() {
    return extraTimeoutMillis;
  }

  @Override
  public String toString() {
    return name;
  }
}
