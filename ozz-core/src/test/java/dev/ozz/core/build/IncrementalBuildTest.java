package dev.ozz.core.build;

import static dev.ozz.core.base.Refusals.assertBadInput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.source.SourceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncrementalBuildTest extends TinyLinuxTestBase {
  private static final String[] ALL = {"fs/open.o", "fs/pipe.o", "kernel/ozz/runtime.o"};

  private String listing() {
    return Command.of("find", ".", "-printf", "%p %n %s %T@ %C@\\n").in(linux.root).output();
  }

  private Kernel buildFrom(Path source) {
    return new KernelPlan(
            linux.context(),
            new KernelSpec(source, "smoke", List.of(), List.of(), List.of(), List.of()))
        .build();
  }

  @Test
  void compilesOnlyWhatAChangeTouches() {
    String before = listing();
    Kernel intact = linux.plan().build();
    assertThat(linux.compiled()).containsExactlyInAnyOrder(ALL);
    assertThat(intact.sites().files()).containsExactly("fs/open.c", "fs/pipe.c");
    assertThat(linux.plan().build().identity()).isEqualTo(intact.identity());
    assertThat(linux.compiled()).isEmpty();

    Path patch = linux.file("a.patch", TinyLinux.diff(5, "patched"));
    Kernel patched = linux.patched(List.of(patch), List.of()).build();
    assertThat(linux.compiled()).containsExactly("fs/pipe.o");
    assertThat(patched.vmlinux()).content().contains("patched");
    assertThat(patched.line("fs/pipe.c", 5)).contains("patched");
    assertThat(intact.vmlinux()).content().doesNotContain("patched");
    assertThat(intact.line("fs/pipe.c", 5)).contains("sited line 5");

    linux.file("ozz/runtime/runtime.c", "new runtime\n");
    assertThat(linux.plan().build().vmlinux()).content().doesNotContain("patched");
    assertThat(linux.compiled()).containsExactlyInAnyOrder("fs/pipe.o", "kernel/ozz/runtime.o");

    linux.file("pass/Empty.cpp", "int changed;");
    linux.plan().build();
    assertThat(linux.compiled()).containsExactlyInAnyOrder(ALL);
    assertThat(listing()).isEqualTo(before);
  }

  @Test
  void knowsATreeByItsSourceAlone() throws IOException {
    String identity = linux.plan().build().identity();
    List.of("fs/pipe.o", "fs/table.h", "fs/.table.h.cmd", "include/config/auto.conf", ".config")
        .forEach(product -> linux.source(product, "built in place"));
    List.of("fs/parser.tab.c", "arch/x86/lib/inat-tables.c")
        .forEach(product -> linux.source(product, "has no .cmd file"));
    List.of("vmlinux", "out/Makefile", "out/.config", "ozz-work/corpus/a", "0001-fix.patch")
        .forEach(other -> linux.source(other, "not source"));
    assertThat(linux.plan().build().identity()).isEqualTo(identity);
    Command.of("tar", "-czf", "linux.tar.gz", "my linux").in(linux.home).check("packing");
    assertThat(buildFrom(linux.home.resolve("linux.tar.gz")).identity()).isEqualTo(identity);

    Path edited = linux.root.resolve("fs/open.c");
    FileTime time = Files.getLastModifiedTime(edited);
    Files.setLastModifiedTime(Files.writeString(edited, "sited OPEN\n"), time);
    linux.compiled();
    assertThat(linux.plan().build().vmlinux()).content().contains("OPEN");
    assertThat(linux.compiled()).containsExactly("fs/open.o");
  }

  @Test
  void aFailedBuildNamesItsLogAndPoisonsNothing() throws IOException {
    linux.plan().build();
    Path patch = linux.file("a.patch", TinyLinux.diff(5, "error: no semicolon"));
    assertBadInput(
        () -> linux.patched(List.of(patch), List.of()).build(), "no semicolon", "/logs/make-");
    Path tree = FileTrees.children(linux.home.resolve("cache/tree")).get(0).resolve("linux");
    Files.setLastModifiedTime(
        Files.writeString(tree.resolve("fs/open.o"), "torn by a kill"),
        FileTime.from(Instant.now().plusSeconds(5)));
    linux.file("ozz/runtime/runtime.c", "new runtime\n");
    assertThat(linux.plan().build().vmlinux()).content().doesNotContain("torn", "semicolon");
  }

  @Test
  void refusesAKernelWithoutInstrumentation() {
    linux.source("fs/pipe.c", "plain\n");
    linux.source("fs/open.c", "plain\n");
    assertThatThrownBy(() -> linux.plan().build())
        .hasMessageContaining("instrumentation")
        .hasFieldOrPropertyWithValue("kind", OzzException.Kind.ENVIRONMENT);
  }

  @Test
  void refusesWhatIsNoKernel() {
    assertBadInput(() -> buildFrom(linux.home), "not a Linux source tree", "Makefile");
    assertBadInput(() -> buildFrom(linux.file("a.tar", "junk")), "cannot unpack");
  }

  @Test
  void givesOutNoFileBeyondTheSource() throws IOException {
    Path secret = linux.file("secret", "secret");
    Files.createSymbolicLink(linux.root.resolve("fs/link.c"), secret);
    linux.source(".git/config", "secret");
    SourceFiles source = linux.plan().source();
    assertThat(List.of("../secret", secret.toString(), "fs/link.c", ".git/config", "fs", ""))
        .allMatch(name -> source.lines(name).isEmpty());
  }
}
