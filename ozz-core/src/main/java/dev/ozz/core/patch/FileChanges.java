package dev.ozz.core.patch;

import dev.ozz.core.hint.BarrierPosition;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.SourceFiles;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ties the changed lines of one file to the sites that show whether they ran. */
final class FileChanges {
  private final String file;
  private final SourceOutline outline;
  private final Primitives primitives;
  private final Map<Integer, List<Site>> sitesByLine = new HashMap<>();
  private final Set<ChangedLine> lines = new LinkedHashSet<>();
  private final List<RemovedBarrier> removed = new ArrayList<>();

  FileChanges(String file, SourceFiles source, SiteTable sites, Primitives primitives) {
    this.file = file;
    this.outline = new SourceOutline(source.lines(file).orElse(List.of()));
    this.primitives = primitives;
    sites
        .inFile(file)
        .forEach(
            site ->
                site.frames().stream()
                    .filter(frame -> frame.file().equals(file))
                    .forEach(
                        frame ->
                            sitesByLine
                                .computeIfAbsent(frame.line(), line -> new ArrayList<>())
                                .add(site)));
  }

  List<ChangedLine> lines() {
    return List.copyOf(lines);
  }

  List<RemovedBarrier> removed() {
    return removed;
  }

  void add(ChangedLines change) {
    List<SourceOutline.Statement> added = outline.addedBy(change);
    List<SourceOutline.Statement> changed =
        added.isEmpty() ? outline.removedBy(change).stream().toList() : added;
    String before = SourceOutline.codeOf(change.removed());
    List<Primitives.Barrier> lost = primitives.lost(before, outline.codeAt(change));
    List<SourceOutline.Statement> inFunctions = new ArrayList<>();
    for (SourceOutline.Statement statement : changed) {
      boolean access = primitives.isAccess(statement.text()) || !lost.isEmpty();
      Optional<String> macro = statement.macro();
      if (macro.isPresent()) {
        addUses(statement, macro.get(), access, lost);
      } else if (statement.body() > 0 && statement.indent() >= 0) {
        inFunctions.add(statement);
        addLine(
            statement,
            primitives.isAccess(statement.text())
                || (added.size() <= 1 && primitives.isAccess(before)));
      }
    }
    if (!inFunctions.isEmpty()) {
      lost.forEach(barrier -> addRemoved(barrier, inFunctions));
    }
  }

  /** A macro's accesses belong to the lines that use it. Only those of this file are known. */
  private void addUses(
      SourceOutline.Statement definition,
      String macro,
      boolean access,
      List<Primitives.Barrier> lost) {
    if (!access) {
      return;
    }
    List<SourceOutline.Statement> uses =
        outline.statements().stream()
            .filter(one -> one.body() > 0 && one.indent() >= 0 && one.mentions(macro))
            .toList();
    if (uses.isEmpty()) {
      lines.add(new ChangedLine(file, definition.first(), "", true, LongSet.of(), LongSet.of()));
    }
    for (SourceOutline.Statement use : uses) {
      addLine(use, true);
      lost.forEach(barrier -> addRemoved(barrier, List.of(use)));
    }
  }

  private void addLine(SourceOutline.Statement statement, boolean surelyAccesses) {
    List<Site> own = sitesOf(statement).toList();
    LongSet witnesses = idsOf(own.stream());
    // A helper's sites may all lie on a path that is seldom taken, and a call has none.
    if (own.stream().noneMatch(site -> isOn(site.frames().get(0), statement))) {
      witnesses.addAll(idsOf(outline.after(statement)));
      witnesses.addAll(idsOf(outline.before(statement)));
    }
    if (surelyAccesses || !own.isEmpty()) {
      lines.add(lineOf(statement, true, witnesses));
      return;
    }
    boolean mayAccess = primitives.mayAccess(statement.text());
    LongSet function = idsOf(outline.around(statement));
    if (mayAccess && !witnesses.isEmpty()) {
      lines.add(lineOf(statement, true, witnesses));
    } else if (mayAccess || !function.isEmpty()) {
      lines.add(lineOf(statement, false, function));
    }
  }

  /** {@code statements} are what stands in the barrier's place, which may be nothing at all. */
  private void addRemoved(Primitives.Barrier barrier, List<SourceOutline.Statement> statements) {
    SourceOutline.Statement first = statements.get(0);
    LongSet own = idsOf(statements);
    LongSet none = LongSet.of();
    BarrierPosition position;
    if (own.isEmpty()) {
      LongSet next = nearest(outline.after(statements.get(statements.size() - 1)));
      position =
          new BarrierPosition(
              none, next, next.isEmpty() ? nearest(outline.before(first)) : none, barrier.kinds());
    } else {
      position =
          barrier.standsAlone()
              ? new BarrierPosition(own, own, own, barrier.kinds())
              : new BarrierPosition(own, none, none, barrier.kinds());
    }
    LongSet witnesses = new LongOpenHashSet(position.at());
    witnesses.addAll(position.before());
    witnesses.addAll(position.after());
    removed.add(new RemovedBarrier(barrier.name(), lineOf(first, true, witnesses), position));
  }

  private LongSet nearest(List<SourceOutline.Statement> statements) {
    return statements.stream()
        .map(one -> idsOf(sitesOf(one)))
        .filter(ids -> !ids.isEmpty())
        .findFirst()
        .orElse(LongSet.of());
  }

  private ChangedLine lineOf(
      SourceOutline.Statement statement, boolean accesses, LongSet witnesses) {
    List<SourceOutline.Statement> body = outline.around(statement);
    String function =
        body.stream()
            .flatMap(
                one ->
                    sitesOf(one)
                        .flatMap(site -> site.frames().stream())
                        .filter(frame -> isOn(frame, one)))
            .map(Site.Frame::function)
            .findFirst()
            .orElse("");
    return new ChangedLine(file, statement.first(), function, accesses, witnesses, idsOf(body));
  }

  private boolean isOn(Site.Frame frame, SourceOutline.Statement statement) {
    return frame.file().equals(file)
        && frame.line() >= statement.first()
        && frame.line() <= statement.last();
  }

  private Stream<Site> sitesOf(SourceOutline.Statement statement) {
    return IntStream.rangeClosed(statement.first(), statement.last())
        .boxed()
        .flatMap(line -> sitesByLine.getOrDefault(line, List.of()).stream());
  }

  private LongSet idsOf(List<SourceOutline.Statement> statements) {
    return idsOf(statements.stream().flatMap(this::sitesOf));
  }

  private static LongSet idsOf(Stream<Site> sites) {
    return LongOpenHashSet.toSet(sites.mapToLong(Site::id));
  }
}
