package dev.ozz.core.source;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Picks the patches to apply from saved mails, and says what it leaves out. */
final class MailThread {
  private final String name;
  private final Progress progress;

  MailThread(String name, Progress progress) {
    this.name = name;
    this.progress = progress;
  }

  /**
   * The newest version's patches, in their order.
   *
   * @param ordered whether the user has put the mails in order, as with a folder's file names
   */
  List<Mail> patches(List<Mail> all, boolean ordered) {
    // A reply that was saved alone is what its user wants applied.
    List<Mail> posted = all.size() == 1 ? all : withoutReplies(all);
    leaveOut(posted.stream().filter(Mail::isCoverLetter), "a cover letter");
    List<Mail> newest = newestVersion(posted, ordered);
    List<Mail> empty = newest.stream().filter(m -> m.claimsPatch() && !m.hasDiff()).toList();
    if (!empty.isEmpty()) {
      throw refusal("git finds no diff in these mails", empty);
    }
    return inOrder(newest.stream().filter(m -> m.hasDiff() && !m.isCoverLetter()).toList());
  }

  /** A patch that someone sends in answer to a series is a reply too, whatever its subject. */
  private List<Mail> withoutReplies(List<Mail> all) {
    List<Mail> posted = all.stream().filter(mail -> !mail.isReply()).toList();
    Set<String> authors =
        posted.stream()
            .filter(mail -> mail.isNumbered() || !mail.answers())
            .map(Mail::author)
            .collect(Collectors.toSet());
    Predicate<Mail> inSeries =
        mail ->
            posted.stream().anyMatch(one -> one.isNumbered() && one.version() >= mail.version());
    Predicate<Mail> isReply =
        mail ->
            mail.isReply()
                || (mail.answers()
                    && !mail.isNumbered()
                    && !authors.isEmpty()
                    && (inSeries.test(mail)
                        || (mail.version() == 1 && !authors.contains(mail.author()))));
    leaveOut(all.stream().filter(isReply), "a reply");
    return all.stream().filter(isReply.negate()).toList();
  }

  private List<Mail> newestVersion(List<Mail> posted, boolean ordered) {
    List<Mail> patches =
        posted.stream().filter(m -> m.hasDiff() || m.claimsPatch() || m.isCoverLetter()).toList();
    int version = patches.stream().mapToInt(Mail::version).max().orElse(1);
    List<Mail> newest = patches.stream().filter(mail -> mail.version() == version).toList();
    List<Mail> older = patches.stream().filter(mail -> mail.version() < version).toList();
    if (older.isEmpty()) {
      return newest;
    }
    Set<String> titles = older.stream().map(Mail::title).collect(Collectors.toSet());
    boolean sameTitle = newest.stream().map(Mail::title).anyMatch(titles::contains);
    if (ordered && !sameTitle) {
      return patches;
    }
    if (!replaces(newest, older, sameTitle || newest.get(0).answers())) {
      throw refusal("it is unclear which of these mails replace which", patches);
    }
    leaveOut(older.stream(), "older than v" + version);
    return newest;
  }

  /** {@code related} says that the two share a title or a thread. */
  private static boolean replaces(List<Mail> newest, List<Mail> older, boolean related) {
    if (newest.stream().allMatch(Mail::isNumbered)) {
      return related && missingFrom(newest).isEmpty();
    }
    // Mails without numbers do not show how many belong together.
    List<String> titles = older.stream().map(Mail::title).distinct().toList();
    return titles.size() == 1
        ? related
        : newest.stream().map(Mail::title).toList().containsAll(titles);
  }

  private List<Mail> inOrder(List<Mail> received) {
    Map<List<String>, Mail> distinct = new LinkedHashMap<>();
    for (Mail mail : received) {
      // A mail that went to two lists may have been saved twice.
      String place = mail.isNumbered() ? mail.number() + "/" + mail.total() : "#" + distinct.size();
      Mail earlier = distinct.putIfAbsent(List.of(place, mail.title()), mail);
      if (earlier != null && !earlier.diff().equals(mail.diff())) {
        throw refusal("these mails differ, and have the same version", List.of(earlier, mail));
      }
    }
    List<Mail> patches = List.copyOf(distinct.values());
    boolean oneSeries =
        patches.stream()
                .allMatch(
                    mail ->
                        mail.isNumbered()
                            && mail.total() == patches.get(0).total()
                            && mail.version() == patches.get(0).version())
            && patches.stream().map(Mail::number).distinct().count() == patches.size();
    if (!oneSeries) {
      return patches;
    }
    if (patches.size() > 1 && !missingFrom(patches).isEmpty()) {
      progress.note(
          "warning: %s lacks patch %s of %d"
              .formatted(name, String.join(", ", missingFrom(patches)), patches.get(0).total()));
    }
    return patches.stream().sorted(Comparator.comparingInt(Mail::number)).toList();
  }

  private static List<String> missingFrom(List<Mail> series) {
    Set<Integer> present = series.stream().map(Mail::number).collect(Collectors.toSet());
    return IntStream.rangeClosed(1, series.get(0).total())
        .filter(number -> !present.contains(number))
        .mapToObj(Integer::toString)
        .toList();
  }

  private void leaveOut(Stream<Mail> mails, String because) {
    mails
        .filter(Mail::hasDiff)
        .forEach(
            mail ->
                progress.note(
                    "warning: left out the diff in " + mail.name() + ": it is " + because));
  }

  private OzzException refusal(String cause, List<Mail> mails) {
    return OzzException.badInput(
        "cannot take %s: %s:\n%sSave only the patches that you want, or give each its own flag."
            .formatted(
                name,
                cause,
                mails.stream()
                    .map(mail -> "  " + mail.name() + "\n")
                    .collect(Collectors.joining())));
  }
}
