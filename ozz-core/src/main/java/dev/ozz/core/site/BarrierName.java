package dev.ozz.core.site;

import dev.ozz.core.base.OzzException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One argument of {@code flag}. {@code where} is a function's name or a line's number. */
record BarrierName(String flag, String file, String where) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:\\./)*([^:\\s][^:]*?)\\s*:\\s*(?:([A-Za-z_]\\w*)(?:\\(\\))?|0*(\\d{1,9}))");

  static BarrierName parse(String flag, String text) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches()) {
      throw OzzException.badInput(
          "cannot read %s '%s'. Write FILE:FUNCTION or FILE:LINE, with FILE relative to"
                  .formatted(flag, text)
              + " the kernel tree or the module's folder.");
    }
    return new BarrierName(
        flag, form.group(1), form.group(2) != null ? form.group(2) : form.group(3));
  }

  boolean isLine() {
    return Character.isDigit(where.charAt(0));
  }

  int line() {
    return Integer.parseInt(where);
  }

  boolean matches(Site site) {
    for (Site.Frame frame : site.frames()) {
      if (frame.file().equals(file)
          && (isLine() ? frame.line() == line() : frame.function().equals(where))) {
        return true;
      }
      if (!frame.inHeader()) {
        return false;
      }
    }
    return false;
  }

  /** The frame in this file by which {@code site} could be named. */
  Optional<Site.Frame> frameOf(Site site) {
    return site.frames().stream()
        .filter(frame -> frame.file().equals(file))
        .findFirst()
        .filter(frame -> new BarrierName(flag, file, frame.function()).matches(site));
  }

  OzzException noMatch(String reason) {
    return OzzException.badInput(flag + " " + this + " matches nothing: " + reason);
  }

  @Override
  public String toString() {
    return file + ":" + where;
  }
}
