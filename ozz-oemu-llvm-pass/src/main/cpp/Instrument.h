// SPDX-License-Identifier: Apache-2.0
#ifndef OZZ_INSTRUMENT_H
#define OZZ_INSTRUMENT_H

#include "llvm/IR/Module.h"

namespace ozz {

/// Runs before optimisation: adds the calls of hooks.def, and keeps barriers
/// on different lines apart.
void prepare(llvm::Module &M);

/// Runs after the sanitizers: guards each operation with its callback.
/// Returns the text of the site table.
std::string instrument(llvm::Module &M);

/// Runs last: skips KCOV's comparison hooks, which few jobs ask for, unless
/// the runtime has set ozz_comparing.
void guardComparisons(llvm::Module &M);

} // namespace ozz

#endif
