package dev.ozz.core.qemu;

import java.util.List;

/** The guest's lines, each a name and a number. */
record Transcript(List<String> lines) {
  List<Integer> of(String name) {
    return lines.stream()
        .filter(line -> line.startsWith(name + " "))
        .map(line -> Integer.valueOf(line.substring(name.length() + 1)))
        .toList();
  }
}
