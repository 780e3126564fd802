// SPDX-License-Identifier: Apache-2.0
#ifndef OZZ_CLASSIFY_H
#define OZZ_CLASSIFY_H

#include "Heads.h"
#include "Operation.h"
#include "Source.h"

namespace ozz {

/// The operations of \p F, in the order of its instructions. Those of one
/// instruction stand together, its read first.
llvm::SmallVector<Operation> findOperations(llvm::Function &F,
                                            const Heads &Trails, Source &Src);

/// The calls in \p F whose narrow result may reach an address.
llvm::SmallVector<llvm::Instruction *>
findLeadingResults(llvm::Function &F, const Heads &Trails, Source &Src);

} // namespace ozz

#endif
