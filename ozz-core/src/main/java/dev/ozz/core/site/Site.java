package dev.ozz.core.site;

import dev.ozz.core.model.Event;
import java.util.List;

/**
 * An access or barrier in the kernel, named by its source.
 *
 * @param word the site word; see {@link Event}
 * @param frames the inlining chain, innermost first; files are relative to the source tree
 * @param ordinal tells apart, from 0, the sites of one kind that share a chain
 */
public record Site(long word, List<Frame> frames, int ordinal) {
  /** One level of the inlining chain. */
  public record Frame(String file, String function, int line) {
    public boolean inHeader() {
      return file.endsWith(".h");
    }

    @Override
    public String toString() {
      return function + " " + file + ":" + line;
    }
  }

  public Site {
    frames = List.copyOf(frames);
  }

  public long id() {
    return Event.siteOf(word);
  }

  /** The line that a developer would edit: the innermost one outside a header's helper. */
  public Frame written() {
    return frames.stream()
        .filter(frame -> !frame.inHeader())
        .findFirst()
        .orElse(frames.get(frames.size() - 1));
  }
}
