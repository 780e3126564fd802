// SPDX-License-Identifier: Apache-2.0
// Tells the runtime what the address of each scalar load is computed from.
#ifndef OZZ_ORIGINS_H
#define OZZ_ORIGINS_H

#include "Heads.h"
#include "Operation.h"
#include "llvm/IR/Dominators.h"

namespace ozz {

/// Sets the Origins of the scalar loads among \p Ops, as ozz_site.h has them.
void assignOrigins(const llvm::Function &F,
                   llvm::MutableArrayRef<Operation> Ops, const Heads &Trails,
                   const llvm::DominatorTree &Dominators);

} // namespace ozz

#endif
