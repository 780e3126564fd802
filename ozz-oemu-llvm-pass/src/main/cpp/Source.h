// SPDX-License-Identifier: Apache-2.0
// Where an instruction was written, and what never_reordered.def says of that.
#ifndef OZZ_SOURCE_H
#define OZZ_SOURCE_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Instruction.h"

namespace ozz {

struct Frame {
  llvm::StringRef File;
  llvm::StringRef Function;
  unsigned Line;
};

/// An inlining chain, innermost first. Never empty.
using Chain = llvm::SmallVector<Frame, 6>;

class Source {
public:
  explicit Source(const llvm::Module &M);

  llvm::StringRef unit() const { return Unit; }
  Chain chainOf(const llvm::Instruction &I);

private:
  llvm::StringRef relative(llvm::StringRef Path);

  llvm::StringMap<std::string> Paths;
  llvm::StringRef Unit;
};

bool isUnseen(llvm::StringRef File);
bool isUnseen(const Chain &C);

/// The site flags that follow from where the code stands.
unsigned flagsOf(const Chain &C);

} // namespace ozz

#endif
