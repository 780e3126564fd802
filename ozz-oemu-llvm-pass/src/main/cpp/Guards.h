// SPDX-License-Identifier: Apache-2.0
// The pieces of code that the pass adds: tests of the runtime's flags, and
// calls.
#ifndef OZZ_GUARDS_H
#define OZZ_GUARDS_H

#include "llvm/IR/IRBuilder.h"

namespace ozz {

/// The name of the function that \p I calls directly, or an empty one.
llvm::StringRef calleeOf(const llvm::Instruction *I);

llvm::Value *asWord(llvm::Value *V, llvm::IRBuilder<> &B);

llvm::Value *callRuntime(llvm::IRBuilder<> &B, llvm::StringRef Name,
                         llvm::Type *Result,
                         llvm::ArrayRef<llvm::Value *> Words);

/// Returns where to put code that runs before \p Before if \p Flag is set.
llvm::Instruction *guard(llvm::StringRef Flag, llvm::Instruction *Before,
                         const llvm::DebugLoc &Place);

/// Makes \p I run only while the runtime is idle. Returns where to put the code
/// that runs in its place otherwise.
llvm::Instruction *divert(llvm::Instruction *I);

} // namespace ozz

#endif
