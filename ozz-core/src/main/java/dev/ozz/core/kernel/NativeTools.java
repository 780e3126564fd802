package dev.ozz.core.kernel;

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
  static String passKey(Workshop shop) {
    return Hash.of(shop.compiler(), PASS_RULES, shop.pass().hash(), passHeaders(shop).hash());
  }

  private static NativeSources passHeaders(Workshop shop) {
    return shop.kernel()
        .under("include")
        .filter(name -> name.equals("ozz_site.h") || name.endsWith(".def"));
  }

  static Path pass(Workshop shop) {
    return shop.entry("pass", passKey(shop), "the compiler pass", out -> buildPass(shop, out))
        .resolve("pass.so");
  }

  private static void buildPass(Workshop shop, Path out) throws IOException {
    String task = "Building the compiler pass";
    long total = shop.pass().names().stream().filter(name -> name.endsWith(".cpp")).count();
    AtomicInteger done = new AtomicInteger();
    shop.progress().step(task, 0, total);
    try (Cache.Workspace scratch = shop.cache().scratch()) {
      shop.pass().extractTo(scratch.dir());
      passHeaders(shop).extractTo(scratch.dir().resolve("include"));
      Files.writeString(scratch.dir().resolve("Makefile"), PASS_RULES);
      Command.of(
              "make",
              "-j" + Runtime.getRuntime().availableProcessors(),
              "CXX=" + shop.toolchain().require("clang++"),
              "LLVM_CONFIG=" + shop.toolchain().require("llvm-config"))
          .in(scratch.dir())
          .log(shop.cache().log("pass"))
          .onLine(
              line -> {
                if (line.startsWith("compiled ")) {
                  shop.progress().step(task, done.incrementAndGet(), total);
                }
              })
          .check("building the compiler pass");
      Files.move(scratch.dir().resolve("pass.so"), out.resolve("pass.so"));
    }
  }

  static Path executor(Workshop shop, NativeSources sources) {
    NativeSources headers = shop.kernel().under("include");
    String key =
        Hash.of(shop.compiler(), EXECUTOR_FLAGS.toString(), sources.hash(), headers.hash());
    return shop.entry(
            "executor",
            key,
            "the executor",
            out -> {
              shop.progress().status("Building the executor");
              try (Cache.Workspace scratch = shop.cache().scratch()) {
                sources.extractTo(scratch.dir());
                headers.extractTo(scratch.dir().resolve("include"));
                List<String> words = new ArrayList<>(List.of(shop.toolchain().require("clang")));
                words.addAll(EXECUTOR_FLAGS);
                words.addAll(List.of("-o", out.resolve("init").toString()));
                sources.names().stream().filter(name -> name.endsWith(".c")).forEach(words::add);
                words.add("-lz");
                Command.of(words)
                    .in(scratch.dir())
                    .log(shop.cache().log("executor"))
                    .check("building the executor");
              }
            })
        .resolve("init");
  }
}
