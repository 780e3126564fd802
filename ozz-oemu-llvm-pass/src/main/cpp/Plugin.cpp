// SPDX-License-Identifier: Apache-2.0
// The entry point. Writes the site table to the file that OZZ_SITES names.
#include "Instrument.h"
#include "llvm/Passes/PassBuilder.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

namespace {

struct PreparePass : PassInfoMixin<PreparePass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    ozz::prepare(M);
    return PreservedAnalyses::none();
  }
};

struct InstrumentPass : PassInfoMixin<InstrumentPass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    std::string Table = ozz::instrument(M);
    ozz::guardComparisons(M);
    if (const char *Path = getenv("OZZ_SITES"))
      if (Error Failure = writeToOutput(Path, [&](raw_ostream &Out) {
            Out << Table;
            return Error::success();
          }))
        M.getContext().emitError("ozz: cannot write the site table: " +
                                 toString(std::move(Failure)));
    return PreservedAnalyses::none();
  }
};

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [&Builder](ModulePassManager &Early, OptimizationLevel) {
        Early.addPass(PreparePass());
        // Registered this late, it runs after KASAN and KCOV, which would
        // otherwise instrument every guard.
        Builder.registerOptimizerLastEPCallback(
            [](ModulePassManager &Late, auto...) {
              Late.addPass(InstrumentPass());
            });
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ozz", "1", registerPasses};
}
