// SPDX-License-Identifier: Apache-2.0
#include "Instrument.h"

#include "Assembly.h"
#include "Classify.h"
#include "SiteTable.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ozz {
namespace {

/// Code that runs before the runtime can, or where no call is allowed.
bool isOffLimits(const Function &F) {
  for (StringRef Section :
       {".noinstr", ".head", ".entry", ".cpuidle", ".init", ".exit"})
    if (F.getSection().starts_with(Section))
      return true;
  return F.isDeclaration() || F.hasAvailableExternallyLinkage() ||
         F.hasFnAttribute(Attribute::Naked) || F.getName().starts_with("asan.");
}

/// An alloca that a split leaves behind the entry block would be dynamic.
void gatherAllocas(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  auto End = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(End, Entry.end())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (Alloca->isStaticAlloca())
        Alloca->moveBefore(Entry, End);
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

// The test is inline, which is why an idle kernel costs almost nothing.
Value *testArmed(Instruction *Before) {
  IRBuilder<> B(Before);
  auto *Armed = cast<GlobalVariable>(
      Before->getModule()->getOrInsertGlobal("ozz_armed", B.getInt8Ty()));
  Armed->setDSOLocal(true);
  return B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), Armed, true));
}

MDNode *rarely(Instruction *I) {
  return MDBuilder(I->getContext()).createBranchWeights(1, 2000);
}

/// Returns where to put code that runs before \p Before, if armed.
Instruction *guard(Instruction *Before, const DebugLoc &Place) {
  Instruction *End = SplitBlockAndInsertIfThen(testArmed(Before), Before, false,
                                               rarely(Before));
  End->setDebugLoc(Place);
  return End;
}

Value *addressOf(const Operation &Op, IRBuilder<> &B) {
  Value *Address = asWord(Op.Address, B);
  if (!Op.BitIndex)
    return Address;
  Value *Long = B.CreateAShr(B.CreateSExt(Op.BitIndex, B.getInt64Ty()), 6);
  return B.CreateAdd(Address, B.CreateShl(Long, 3));
}

Value *succeeded(const Operation &Op, IRBuilder<> &B) {
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(Op.At))
    if (Swap->getFailureOrdering() == AtomicOrdering::Monotonic)
      return B.CreateExtractValue(Swap, 1);
  if (!assemblyText(*Op.At).empty())
    return assemblySucceeded(*cast<CallBase>(Op.At), B);
  return B.getTrue();
}

void replaceAccess(const Operation &Op, uint64_t Word) {
  Instruction *Access = Op.At, *Armed, *Idle;
  SplitBlockAndInsertIfThenElse(testArmed(Access), Access, &Armed, &Idle,
                                rarely(Access));
  BasicBlock *Join = Access->getParent();
  Access->moveBefore(*Idle->getParent(), Idle->getIterator());

  IRBuilder<> B(Armed);
  B.SetCurrentDebugLocation(Access->getDebugLoc());
  SmallVector<Value *, 4> Words{addressOf(Op, B), Op.Size, B.getInt64(Word)};
  if (auto *Store = dyn_cast<StoreInst>(Access)) {
    Words.push_back(asWord(Store->getValueOperand(), B));
    callRuntime(B, "ozz_store_value", B.getVoidTy(), Words);
    return;
  }
  Type *Loaded = Access->getType();
  Value *Got = callRuntime(B, "ozz_load_value", B.getInt64Ty(), Words);
  Got = Loaded->isPointerTy() ? B.CreateIntToPtr(Got, Loaded)
                              : B.CreateTrunc(Got, Loaded);
  B.SetInsertPoint(Join, Join->begin());
  PHINode *Either = B.CreatePHI(Loaded, 2);
  Access->replaceAllUsesWith(Either);
  Either->addIncoming(Got, Armed->getParent());
  Either->addIncoming(Access, Idle->getParent());
}

// Nested brackets: a copy's write ends before its read, so that a switch after
// either finds the write already accounted for.
void bracketAccess(const Operation &Op, uint64_t Word) {
  IRBuilder<> Before(guard(Op.At, Op.At->getDebugLoc()));
  callRuntime(
      Before, "ozz_access_begin", Before.getVoidTy(),
      {addressOf(Op, Before), asWord(Op.Size, Before), Before.getInt64(Word)});
  IRBuilder<> After(guard(Op.At->getNextNode(), Op.At->getDebugLoc()));
  callRuntime(After, "ozz_access_end", After.getVoidTy(),
              {After.getInt64(Word), asWord(succeeded(Op, After), After)});
}

void announce(const Operation &Op, uint64_t Word) {
  IRBuilder<> B(guard(Op.At, Op.At->getDebugLoc()));
  callRuntime(B, "ozz_event", B.getVoidTy(), {B.getInt64(Word)});
}

} // namespace

std::string instrument(Module &M) {
  Source Src(M);
  SiteTable Table(Src.unit());
  if (isUnseen(Src.unit()))
    return Table.text();

  for (Function &F : M) {
    if (isOffLimits(F))
      continue;
    gatherAllocas(F);
    SmallVector<Operation> Ops = findOperations(F, Src);
    // Name all sites first: splitting blocks moves the lines near each.
    SmallVector<uint64_t> Words;
    for (const Operation &Op : Ops)
      Words.push_back(Table.add(Op, Src.chainOf(*Op.At)));
    for (auto [Op, Word] : zip(Ops, Words)) {
      if (Op.ByValue)
        replaceAccess(Op, Word);
      else if (Op.Address)
        bracketAccess(Op, Word);
      else
        announce(Op, Word);
    }
  }
  return Table.text();
}

} // namespace ozz
