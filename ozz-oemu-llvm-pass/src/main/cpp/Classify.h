// SPDX-License-Identifier: Apache-2.0
#ifndef OZZ_CLASSIFY_H
#define OZZ_CLASSIFY_H

#include "Operation.h"
#include "Source.h"

namespace ozz {

/// The operations of \p F, in the order of its instructions. Those of one
/// instruction stand together, its read first.
llvm::SmallVector<Operation> findOperations(llvm::Function &F, Source &Src);

} // namespace ozz

#endif
