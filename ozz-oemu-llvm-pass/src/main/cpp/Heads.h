// SPDX-License-Identifier: Apache-2.0
#ifndef OZZ_HEADS_H
#define OZZ_HEADS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"

namespace ozz {

/// Whether \p I makes a value from its operands, and does nothing else.
bool onlyComputes(const llvm::Instruction &I);

/// Where the values of one function may go. Only a branch ends a trail.
class Heads {
public:
  explicit Heads(const llvm::Function &F);

  /// Whether \p V may reach an address, here or in another function.
  bool contains(const llvm::Value *V) const { return Addressing.contains(V); }

  /// Whether \p V may be returned as a narrow integer. Most callers only test
  /// such a result, so it is a head only once one of them says so.
  bool isReturned(const llvm::Value *V) const { return Returned.contains(V); }

  /// Whether \p I is a call whose caller must say so.
  bool usesResultOf(const llvm::Instruction &I) const;

private:
  llvm::DenseSet<const llvm::Value *> Addressing, Returned;
};

} // namespace ozz

#endif
