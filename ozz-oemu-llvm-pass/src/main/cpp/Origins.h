// SPDX-License-Identifier: Apache-2.0
// Tells the runtime what the address of each load is computed from.
#ifndef OZZ_ORIGINS_H
#define OZZ_ORIGINS_H

#include "Heads.h"
#include "Operation.h"
#include "llvm/IR/Dominators.h"

namespace ozz {

/// The bits of Origins that say what an address is computed from.
constexpr uint64_t SourceBits =
    (1ULL << OZZ_ORIGIN_RETURNED_SHIFT) - (1ULL << OZZ_ORIGIN_SOURCES_SHIFT);

/// Sets the Origins of the scalar loads and the copies among \p Ops, as
/// ozz_site.h has them.
void assignOrigins(const llvm::Function &F,
                   llvm::MutableArrayRef<Operation> Ops, const Heads &Trails,
                   const llvm::DominatorTree &Dominators);

} // namespace ozz

#endif
