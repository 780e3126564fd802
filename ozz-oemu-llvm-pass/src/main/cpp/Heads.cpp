// SPDX-License-Identifier: Apache-2.0
#include "Heads.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ozz {

static bool onlyComputes(const Instruction &I) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return Intrinsic->doesNotAccessMemory();
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             PHINode, GetElementPtrInst, FreezeInst, ExtractValueInst,
             InsertValueInst>(I);
}

static bool endsTrail(const Instruction &I) {
  if (isa<AssumeInst>(I))
    return true;
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    // Otherwise KCOV's comparison hooks would make every tested load a head.
    const Function *Callee = Call->getCalledFunction();
    return Callee && Callee->getName().starts_with("__sanitizer_cov_");
  }
  return I.isTerminator() && !isa<ReturnInst, IndirectBrInst>(I);
}

DenseSet<const Value *> findHeads(const Function &F) {
  DenseSet<const Value *> Heads;
  SmallVector<const Instruction *> Work;
  for (const Instruction &I : instructions(F))
    if (!onlyComputes(I) && !endsTrail(I))
      Work.push_back(&I);
  while (!Work.empty())
    for (const Value *Operand : Work.pop_back_val()->operand_values()) {
      const auto *Maker = dyn_cast<Instruction>(Operand);
      if (Maker && Heads.insert(Maker).second && onlyComputes(*Maker))
        Work.push_back(Maker);
    }
  return Heads;
}

} // namespace ozz
