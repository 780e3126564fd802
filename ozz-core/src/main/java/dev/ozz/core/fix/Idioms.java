package dev.ozz.core.fix;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.patch.SourceOutline.Statement;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which a maintainer would write one missing barrier, the best first. */
final class Idioms {
  private static final Map<String, String> SLEEPER_CHECKS =
      Map.of("waitqueue_active", "wq_has_sleeper", "swait_active", "swq_has_sleeper");
  private static final Pattern SLEEPER_CHECK =
      Pattern.compile("\\b(waitqueue_active|swait_active)(?=\\()");
  private static final Pattern TAKES_SPINLOCK =
      Pattern.compile("(?:raw_)?(?:spin|read|write)_lock\\w*\\(.*|guard\\(\\w*spinlock.*");

  private final Side side;
  private final CFile file;
  private final Statement statement;
  private final @Nullable Statement later;

  /** {@code edit} takes the comment, and gives nothing if the code has no safe place for it. */
  record Idiom(String primitive, Function<String, Optional<Edit>> edit) {}

  private Idioms(Side side, CFile file, Statement statement) {
    this.side = side;
    this.file = file;
    this.statement = statement;
    Site.Frame next = side.later();
    this.later =
        next == null
            ? null
            : file.accessAt(next.line()).filter(one -> !one.equals(statement)).orElse(null);
  }

  static List<Idiom> of(Side side, CFile file) {
    return file.accessAt(side.missing().barrier().line()).stream()
        .flatMap(statement -> new Idioms(side, file, statement).all())
        .filter(idiom -> idiom.edit().apply("").isPresent())
        .toList();
  }

  private Stream<Idiom> all() {
    String fix = Objects.requireNonNull(side.missing().fix());
    boolean stores = side.missing().kind().laterStores();
    return switch (fix) {
      case "smp_store_release()" ->
          Stream.concat(
              release(),
              before(
                  statement,
                  side.missing().kind() == ReorderKind.STORE_STORE ? "smp_wmb()" : "smp_mb()"));
      case "smp_wmb()" ->
          side.paired()
              ? Stream.concat(release(), barrier(fix))
              : Stream.concat(barrier(fix), release());
      case "smp_load_acquire()" -> Stream.concat(acquires(), after("smp_rmb()"));
      // After a condition a barrier would cover one branch, and an acquire covers both.
      case "smp_rmb()" ->
          side.paired() || !CFile.isSimple(statement)
              ? Stream.concat(acquires(), barrier(fix))
              : Stream.concat(barrier(fix), acquires());
      case "smp_mb__after_spinlock()" -> Stream.concat(afterSpinlock(fix), barrier("smp_mb()"));
      case "smp_mb()" -> Stream.concat(stores ? Stream.of() : sleeperCheck(), barrier(fix));
      default -> Stream.concat(barrier(fix), sleeperCheck());
    };
  }

  private Stream<Idiom> barrier(String primitive) {
    return side.missing().preposition().equals("after")
        ? after(primitive)
        : before(statement, primitive);
  }

  private Stream<Idiom> before(Statement next, String primitive) {
    return Stream.of(new Idiom(primitive, comment -> file.insertBefore(next, primitive, comment)));
  }

  private Stream<Idiom> after(String primitive) {
    String anywhere = primitive.equals("smp_mb__after_atomic()") ? "smp_mb()" : primitive;
    return Stream.concat(
        Stream.of(new Idiom(primitive, comment -> file.insertAfter(statement, primitive, comment))),
        Stream.ofNullable(later).flatMap(next -> before(next, anywhere)));
  }

  private Stream<Idiom> afterSpinlock(String primitive) {
    return file.functionOf(statement).stream()
        .filter(
            one -> one.last() < statement.first() && TAKES_SPINLOCK.matcher(one.text()).matches())
        .reduce((one, next) -> next)
        .map(lock -> new Idiom(primitive, comment -> file.insertAfter(lock, primitive, comment)))
        .stream();
  }

  private Stream<Idiom> sleeperCheck() {
    List<Idiom> found = new ArrayList<>();
    for (Statement one : Stream.concat(Stream.of(statement), Stream.ofNullable(later)).toList()) {
      Matcher check = SLEEPER_CHECK.matcher(file.codeOf(one));
      if (check.find()) {
        String ordered = Objects.requireNonNull(SLEEPER_CHECKS.get(check.group()));
        String text =
            new StringBuilder(file.textOf(one))
                .replace(check.start(), check.end(), ordered)
                .toString();
        found.add(rewriting(one, new Accesses.Rewritten(ordered + "()", text)));
      }
    }
    return found.stream();
  }

  private Stream<Idiom> release() {
    return Accesses.release(file.textOf(statement), file.codeOf(statement))
        .map(one -> rewriting(statement, one))
        .stream();
  }

  private Stream<Idiom> acquires() {
    String stored = Optional.ofNullable(side.link()).map(DiagramRow::source).orElse("");
    return Accesses.acquires(file.textOf(statement), file.codeOf(statement), stored).stream()
        .map(one -> rewriting(statement, one));
  }

  private Idiom rewriting(Statement old, Accesses.Rewritten rewritten) {
    return new Idiom(
        rewritten.primitive(),
        comment -> Optional.of(file.replace(old, rewritten.text(), comment)));
  }
}
