package dev.ozz.core.source;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells what Kbuild left in a tree, or in a module's folder, from the source. */
public final class BuildProducts {
  private static final Pattern BY_NAME =
      Pattern.compile(
          "\\.[^/]*\\.(?:cmd|d|sw.)|\\.tmp_.*|.*~|Module\\.symvers|modules\\.order"
              + "|compile_commands\\.json|.*\\.(?:o|a|ko|mod|mod\\.c|sites|pyc|orig|rej)"
              + "|.*\\.(?:tab|asn1)\\.[ch]|inat-tables\\.c");

  /** Products for which Kbuild records no command. */
  private static final Pattern BY_PATH =
      Pattern.compile(
          "(?:include/config|(?:arch/[^/]+/)?include/generated|tools/objtool/libsubcmd)/.*"
              + "|usr/include/[^/]+/.*|kernel/config_data|scripts/mod/devicetable-offsets\\.h"
              + "|tools/objtool/(?:objtool|fixdep)"
              + "|arch/x86(?:_64)?/boot/bzImage|init/utsversion-tmp\\.h");

  private BuildProducts() {}

  /** Matches the products among {@code files}, which are relative paths. */
  public static Predicate<String> among(Collection<String> files) {
    // Kbuild records how it made dir/x in dir/.x.cmd.
    Set<String> recorded = new HashSet<>();
    for (String file : files) {
      int name = file.lastIndexOf('/') + 1;
      if (file.endsWith(".cmd") && file.startsWith(".", name) && file.length() - name > 5) {
        recorded.add(file.substring(0, name) + file.substring(name + 1, file.length() - 4));
      }
    }
    return file ->
        recorded.contains(file)
            || BY_NAME.matcher(file.substring(file.lastIndexOf('/') + 1)).matches()
            || BY_PATH.matcher(file).matches();
  }
}
