package dev.ozz.core.qemu;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.SystemPackage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Finds the patched QEMU in the cache, or builds it there. */
public final class QemuBuilder {
  private static final String KIND = "qemu";
  private static final String TREE_KIND = "qemu-tree";
  private static final String PACKAGE_USE = "qemu";
  private static final int BUILDS_KEPT = 20;
  private static final int TREES_KEPT = 4;

  /** Names a copy of a cache's {@code qemu} folder, which is only read. */
  private static final String PREBUILT_VARIABLE = "OZZ_QEMU_PREBUILT";

  private static final Set<String> PROTOCOL = Set.of("ozz_hypercall.h", "ozz_plan.h");

  private final Cache cache;
  private final Progress progress;
  private final QemuSource source;
  private final String patch;
  private final String compiler;
  private final List<NativeSources> deviceFiles;

  /** Builds from the folder that {@code OZZ_QEMU_SOURCE} names, or else the pinned release. */
  public QemuBuilder(Cache cache, Progress progress) {
    this(cache, progress, QemuSource.chosenBy(System.getenv()));
  }

  QemuBuilder(Cache cache, Progress progress, QemuSource source) {
    NativeSources scheduler = NativeSources.load("qemu");
    NativeSources protocol =
        NativeSources.load("kernel").under("include").filter(PROTOCOL::contains);
    this.cache = cache;
    this.progress = progress;
    this.source = source;
    this.patch = scheduler.text("wiring.patch");
    this.compiler = scheduler.text(BuildTree.COMPILER);
    this.deviceFiles = List.of(scheduler.under("ozz"), protocol);
  }

  /**
   * Needs the network only to fetch the source, and never needs root.
   *
   * @throws OzzException of kind {@code ENVIRONMENT}, which says why, if it cannot be built here
   */
  public PatchedQemu build() {
    String treeKey = treeKey();
    String key = key(treeKey);
    String prebuilt = System.getenv().getOrDefault(PREBUILT_VARIABLE, "");
    if (!prebuilt.isEmpty() && Files.isDirectory(Path.of(prebuilt, key))) {
      return PatchedQemu.in(Path.of(prebuilt, key).toAbsolutePath());
    }
    return PatchedQemu.in(
        cache.entry(KIND, key, this::noteWait, folder -> buildInto(folder, treeKey)));
  }

  private void buildInto(Path folder, String treeKey) throws IOException {
    requirePackages();
    Path log = cache.log("qemu");
    try (Cache.Workspace workspace = cache.workspace(TREE_KIND, treeKey, this::noteWait)) {
      cache.trim(KIND, BUILDS_KEPT - 1);
      cache.trim(TREE_KIND, TREES_KEPT);
      progress.note("Building the QEMU scheduler. This is done once.");
      BuildTree tree = new BuildTree(workspace.dir(), log, progress);
      tree.prepare(source, patch, compiler);
      tree.compile(deviceFiles, PatchedQemu.in(folder));
    }
  }

  /** The device's own files are left out, so that a change to them recompiles only them. */
  private String treeKey() {
    return Hash.of(source.identity(), patch, compiler, BuildTree.recipe());
  }

  private String key(String treeKey) {
    Hash hash = new Hash().add(treeKey);
    deviceFiles.forEach(files -> hash.add(files.hash()));
    return hash.hex();
  }

  private static void requirePackages() {
    String[] missing =
        SystemPackage.all().stream()
            .filter(needed -> needed.use().equals(PACKAGE_USE) && !needed.installed())
            .map(SystemPackage::probe)
            .toArray(String[]::new);
    if (missing.length > 0) {
      throw SystemPackage.missing(missing);
    }
  }

  private void noteWait() {
    progress.note("Waiting for another ozz, which is building QEMU.");
  }
}
