package dev.ozz.core.litmus;

/** What reading a well-formed test gave. */
sealed interface Content {
  record Translated(Specimen specimen, Question question) implements Content {}

  record Refused(String reason) implements Content {}
}
