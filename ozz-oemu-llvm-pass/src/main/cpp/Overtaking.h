// SPDX-License-Identifier: Apache-2.0
// Finds the stores that could come before an earlier read, because nothing has
// used that read's value by then.
#ifndef OZZ_OVERTAKING_H
#define OZZ_OVERTAKING_H

#include "Operation.h"
#include "llvm/IR/Dominators.h"

namespace ozz {

/// A load, RMW or copy that can be made again after a store.
struct LateRead {
  /// Its index among the function's operations.
  unsigned Read;
  /// What has been computed from its value by then, in order.
  llvm::SmallVector<llvm::Instruction *, 2> Computed;
};

/// For each of \p Ops, the reads that it could overtake. No address, data or
/// branch on the way to it depends on them. The runtime judges the barriers.
std::vector<llvm::SmallVector<LateRead, 0>>
findOvertaking(llvm::ArrayRef<Operation> Ops,
               const llvm::DominatorTree &Dominators);

} // namespace ozz

#endif
