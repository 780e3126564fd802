package dev.ozz.core.source;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code git mailinfo} finds in a mail. A bare diff counts as a mail with no subject.
 *
 * @param answers whether its headers say that it follows another mail
 * @param diff empty if it has none
 */
record Mail(String name, String author, String subject, boolean answers, String diff) {
  private static final Pattern REPLY = Pattern.compile("(?i)(?:\\[[^]]*+] *+)*(?:re|aw|sv) *:");
  private static final Pattern TAGS = Pattern.compile("(?i)(?:fwd?: *)?(?:\\[[^]]*+] *+)*+");
  private static final Pattern VERSION = Pattern.compile("(?i)(?:\\b|PATCH|RFC)v(\\d{1,4})\\b");
  private static final Pattern NUMBER = Pattern.compile("\\b(\\d{1,5}) ?/ ?(\\d{1,5})\\b");

  boolean isReply() {
    return REPLY.matcher(subject).lookingAt();
  }

  boolean hasDiff() {
    return !diff.isEmpty();
  }

  /** Whether its subject says that it is a patch, and not a cover letter. */
  boolean claimsPatch() {
    return isNumbered() ? number() > 0 : tags().toUpperCase(Locale.ROOT).contains("PATCH");
  }

  boolean isNumbered() {
    return total() > 0;
  }

  boolean isCoverLetter() {
    return isNumbered() && number() == 0;
  }

  int version() {
    return fromTags(VERSION, 1).orElse(1);
  }

  int number() {
    return fromTags(NUMBER, 1).orElse(0);
  }

  int total() {
    return fromTags(NUMBER, 2).orElse(0);
  }

  /** The subject without its tags. */
  String title() {
    return subject.substring(tags().length());
  }

  private String tags() {
    Matcher tags = TAGS.matcher(subject);
    return tags.lookingAt() ? tags.group() : "";
  }

  private Optional<Integer> fromTags(Pattern pattern, int group) {
    return pattern.matcher(tags()).results().findFirst().map(m -> Integer.valueOf(m.group(group)));
  }
}
