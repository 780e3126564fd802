package dev.ozz.core.litmus;

/** What reading a well-formed test gave. */
sealed interface Content {
  record Translated(TranslatedTest translated, FinalCondition question) implements Content {}

  record Refused(String reason) implements Content {}
}
