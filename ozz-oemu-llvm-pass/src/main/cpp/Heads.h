// SPDX-License-Identifier: Apache-2.0
#ifndef OZZ_HEADS_H
#define OZZ_HEADS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"

namespace ozz {

/// The values of \p F that may reach an address, here or in another function.
/// A load among them heads a dependency. Only a branch ends the trail.
llvm::DenseSet<const llvm::Value *> findHeads(const llvm::Function &F);

} // namespace ozz

#endif
