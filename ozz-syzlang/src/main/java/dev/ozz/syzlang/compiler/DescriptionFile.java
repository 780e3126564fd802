package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.type.Descriptions;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * One parsed description file.
 *
 * @param defines C expressions, by the name that they define
 */
record DescriptionFile(
    String path,
    List<Term> meta,
    List<String> includes,
    List<String> includeFolders,
    Map<String, String> defines,
    List<Declaration> declarations) {

  boolean appliesToTarget() {
    return meta.stream()
        .filter(term -> term.text().equals("arches"))
        .allMatch(
            term ->
                term.arguments().stream()
                    .anyMatch(arch -> arch.text().equals(Descriptions.ARCHITECTURE)));
  }

  boolean hasMeta(String word) {
    return meta.stream().anyMatch(term -> term.is(word));
  }

  DescriptionFile keeping(Predicate<Declaration> wanted) {
    return new DescriptionFile(
        path,
        meta,
        includes,
        includeFolders,
        defines,
        declarations.stream().filter(wanted).toList());
  }
}
