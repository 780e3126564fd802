// SPDX-License-Identifier: Apache-2.0
#include "Guards.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ozz {

// The test is inline, which is why an idle kernel costs almost nothing.
static Value *testFlag(StringRef Name, Instruction *Before) {
  IRBuilder<> B(Before);
  auto *Flag = cast<GlobalVariable>(
      Before->getModule()->getOrInsertGlobal(Name, B.getInt8Ty()));
  Flag->setDSOLocal(true);
  return B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), Flag, true));
}

static MDNode *rarely(Instruction *I) {
  return MDBuilder(I->getContext()).createBranchWeights(1, 2000);
}

StringRef calleeOf(const Instruction *I) {
  const auto *Call = dyn_cast_or_null<CallInst>(I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
}

Value *asWord(Value *V, IRBuilder<> &B) {
  return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                     : B.CreateZExtOrTrunc(V, B.getInt64Ty());
}

Value *callRuntime(IRBuilder<> &B, StringRef Name, Type *Result,
                   ArrayRef<Value *> Words) {
  SmallVector<Type *, 4> Parameters(Words.size(), B.getInt64Ty());
  Module &M = *B.GetInsertBlock()->getModule();
  FunctionCallee Callee =
      M.getOrInsertFunction(Name, FunctionType::get(Result, Parameters, false));
  return B.CreateCall(Callee, Words);
}

Instruction *guard(StringRef Flag, Instruction *Before, const DebugLoc &Place) {
  Instruction *End = SplitBlockAndInsertIfThen(testFlag(Flag, Before), Before,
                                               false, rarely(Before));
  End->setDebugLoc(Place);
  return End;
}

Instruction *divert(Instruction *I) {
  Instruction *Armed, *Idle;
  SplitBlockAndInsertIfThenElse(testFlag("ozz_armed", I), I, &Armed, &Idle,
                                rarely(I));
  I->moveBefore(*Idle->getParent(), Idle->getIterator());
  Armed->setDebugLoc(I->getDebugLoc());
  return Armed;
}

} // namespace ozz
