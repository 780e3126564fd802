package dev.ozz.syzlang.recorded;

import java.util.List;
import java.util.stream.Stream;

/** What is known of a system call without a description. */
public record RecordedSyscall(long number, String name, List<Role> roles) {
  /** What an argument is for. */
  public enum Role {
    INTEGER('i'),
    DESCRIPTOR('f'),
    PROCESS('p'),
    /** The start of some pages, whose length follows. */
    PAGES('v'),
    STRING('s'),
    /** Bytes without structure that the kernel reads. Their length follows. */
    DATA_IN('d'),
    DATA_OUT('D'),
    /** A structure whose length follows. */
    SIZED('b'),
    READ_ONLY('r'),
    MEMORY('m'),
    /** An integer, a descriptor or an address, as another argument decides. */
    ANY('a');

    private final char letter;

    Role(char letter) {
      this.letter = letter;
    }

    static Role of(int letter) {
      return Stream.of(values()).filter(role -> role.letter == letter).findFirst().orElseThrow();
    }

    public boolean mayPoint() {
      return this != INTEGER && this != DESCRIPTOR && this != PROCESS;
    }

    public boolean isData() {
      return this == DATA_IN || this == DATA_OUT;
    }
  }

  /** Its name in a program. */
  public String variant() {
    return name + RecordedCalls.VARIANT;
  }
}
