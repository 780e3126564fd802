// SPDX-License-Identifier: Apache-2.0
#include "Heads.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ozz {

bool onlyComputes(const Instruction &I) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return Intrinsic->doesNotAccessMemory();
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             PHINode, GetElementPtrInst, FreezeInst, ExtractValueInst,
             InsertValueInst>(I);
}

static bool isNarrow(const Type *T) {
  return T->isIntegerTy() && T->getIntegerBitWidth() <= 32;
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

/// The values from which the operands of \p Work are computed.
static DenseSet<const Value *> feeding(SmallVector<const Instruction *> Work) {
  DenseSet<const Value *> Found;
  while (!Work.empty())
    for (const Value *Operand : Work.pop_back_val()->operand_values()) {
      const auto *Maker = dyn_cast<Instruction>(Operand);
      if (Maker && Found.insert(Maker).second && onlyComputes(*Maker))
        Work.push_back(Maker);
    }
  return Found;
}

Heads::Heads(const Function &F) {
  SmallVector<const Instruction *> Users, Returns;
  for (const Instruction &I : instructions(F))
    if (isa<ReturnInst>(I) && isNarrow(F.getReturnType()))
      Returns.push_back(&I);
    else if (!onlyComputes(I) && !endsTrail(I))
      Users.push_back(&I);
  Addressing = feeding(std::move(Users));
  Returned = feeding(std::move(Returns));
}

bool Heads::usesResultOf(const Instruction &I) const {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && !Call->isInlineAsm() && !isa<IntrinsicInst>(I) &&
         isNarrow(I.getType()) && contains(&I);
}

} // namespace ozz
