package dev.ozz.core.build;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.NativeSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Builds ozz's own native programs: the compiler pass and the guest's executor. */
final class NativeTools {
  private static final String PASS_RULES =
      """
      pass.so: $(patsubst %.cpp,%.o,$(wildcard *.cpp))
      \t$(CXX) -shared -o $@ $^
      %.o: %.cpp
      \t$(CXX) -O1 -fPIC $$($(LLVM_CONFIG) --cxxflags) -std=c++17 -I include -c -o $@ $<
      \t@echo compiled $<
      """;
  private static final List<String> EXECUTOR_FLAGS =
      List.of("-O2", "-static", "-pthread", "-Wall", "-Wextra", "-I", "include");

  private NativeTools() {}

  /** Leaves out the headers that only the runtime reads, so that those do not rebuild it all. */
  static String passKey(BuildContext context) {
    return Hash.of(
        context.compiler(), PASS_RULES, context.pass().hash(), passHeaders(context).hash());
  }

  private static NativeSources passHeaders(BuildContext context) {
    return context
        .kernel()
        .under("include")
        .filter(name -> name.equals("ozz_site.h") || name.endsWith(".def"));
  }

  static Path pass(BuildContext context) {
    return context
        .entries()
        .entry("pass", passKey(context), "the compiler pass", out -> buildPass(context, out))
        .resolve("pass.so");
  }

  private static void buildPass(BuildContext context, Path out) throws IOException {
    String task = "Building the compiler pass";
    long total = context.pass().names().stream().filter(name -> name.endsWith(".cpp")).count();
    AtomicInteger done = new AtomicInteger();
    context.progress().step(task, 0, total);
    try (Cache.Workspace scratch = context.cache().scratch()) {
      context.pass().extractTo(scratch.dir());
      passHeaders(context).extractTo(scratch.dir().resolve("include"));
      Files.writeString(scratch.dir().resolve("Makefile"), PASS_RULES);
      Command.of(
              "make",
              "-j" + Runtime.getRuntime().availableProcessors(),
              "CXX=" + context.toolchain().require("clang++"),
              "LLVM_CONFIG=" + context.toolchain().require("llvm-config"))
          .in(scratch.dir())
          .log(context.cache().log("pass"))
          .onLine(
              line -> {
                if (line.startsWith("compiled ")) {
                  context.progress().step(task, done.incrementAndGet(), total);
                }
              })
          .check("building the compiler pass");
      Files.move(scratch.dir().resolve("pass.so"), out.resolve("pass.so"));
    }
  }

  static Path executor(BuildContext context, NativeSources sources) {
    NativeSources headers = context.kernel().under("include");
    String key =
        Hash.of(context.compiler(), EXECUTOR_FLAGS.toString(), sources.hash(), headers.hash());
    return context
        .entries()
        .entry(
            "executor",
            key,
            "the executor",
            out -> {
              context.progress().status("Building the executor");
              try (Cache.Workspace scratch = context.cache().scratch()) {
                sources.extractTo(scratch.dir());
                headers.extractTo(scratch.dir().resolve("include"));
                List<String> words = new ArrayList<>(List.of(context.toolchain().require("clang")));
                words.addAll(EXECUTOR_FLAGS);
                words.addAll(List.of("-o", out.resolve("init").toString()));
                sources.names().stream().filter(name -> name.endsWith(".c")).forEach(words::add);
                words.add("-lz");
                Command.of(words)
                    .in(scratch.dir())
                    .log(context.cache().log("executor"))
                    .check("building the executor");
              }
            })
        .resolve("init");
  }
}
