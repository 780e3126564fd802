package dev.ozz.core.crash;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the functions of one object file start. */
final class SymbolTable {
  private static final Pattern FUNCTION =
      Pattern.compile("(\\p{XDigit}+) (\\p{XDigit}+) [tTW] (\\S+)");

  /** The console's size runs up to the next symbol, so it includes alignment. */
  private static final int MAX_PADDING = 64;

  private record Function(long address, long size) {}

  private final Map<String, List<Function>> functions = new HashMap<>();

  /** Reads the output of {@code nm --print-size}. */
  SymbolTable(String listing) {
    for (String line : listing.lines().toList()) {
      Matcher symbol = FUNCTION.matcher(line);
      if (symbol.matches()) {
        functions
            .computeIfAbsent(symbol.group(3), name -> new ArrayList<>(1))
            .add(
                new Function(
                    Long.parseUnsignedLong(symbol.group(1), 16),
                    Long.parseUnsignedLong(symbol.group(2), 16)));
      }
    }
  }

  /** Static functions may share a name. If their sizes do not tell them apart, none is guessed. */
  OptionalLong find(String name, long printedSize) {
    List<Function> named = functions.getOrDefault(name, List.of());
    List<Function> fitting =
        named.size() == 1
            ? named
            : named.stream()
                .filter(one -> one.size() <= printedSize && printedSize - one.size() < MAX_PADDING)
                .toList();
    return fitting.size() == 1 ? OptionalLong.of(fitting.get(0).address()) : OptionalLong.empty();
  }
}
