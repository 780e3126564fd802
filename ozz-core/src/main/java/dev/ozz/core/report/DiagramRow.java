package dev.ozz.core.report;

import dev.ozz.core.site.Site;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a finding's two-column diagram.
 *
 * @param source the text of the line at {@code place}
 */
public record DiagramRow(
    int thread, String what, Site.@Nullable Frame place, @Nullable String source) {}
