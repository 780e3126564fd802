// SPDX-License-Identifier: Apache-2.0
// Puts the runtime's callbacks at the operations of one function.
#ifndef OZZ_CALLBACKS_H
#define OZZ_CALLBACKS_H

#include "Operation.h"
#include "Overtaking.h"

namespace ozz {

/// \p Overtaken has, for each of \p Ops, the reads that it may come before.
void addCallbacks(llvm::ArrayRef<Operation> Ops,
                  llvm::ArrayRef<llvm::SmallVector<LateRead, 0>> Overtaken);

/// Tells the runtime that the result of \p Call may reach an address.
void announceResult(llvm::Instruction &Call);

} // namespace ozz

#endif
