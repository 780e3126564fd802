// SPDX-License-Identifier: Apache-2.0
#include "Instrument.h"

#include "Assembly.h"
#include "Classify.h"
#include "SiteTable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Operator.h"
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

Value *testFlag(StringRef Name, Instruction *Before) {
  IRBuilder<> B(Before);
  auto *Flag = cast<GlobalVariable>(
      Before->getModule()->getOrInsertGlobal(Name, B.getInt8Ty()));
  Flag->setDSOLocal(true);
  return B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), Flag, true));
}

// The test is inline, which is why an idle kernel costs almost nothing.
Value *testArmed(Instruction *Before) { return testFlag("ozz_armed", Before); }

StringRef calleeOf(const Instruction *I) {
  const auto *Call = dyn_cast_or_null<CallInst>(I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee ? Callee->getName() : "";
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

/// KASAN's call for this access. The callback makes the check in its place,
/// which saves an armed kernel one call in two.
Instruction *sanitizerCheckOf(const Operation &Op) {
  Instruction *Before = Op.At->getPrevNode();
  StringRef Name = calleeOf(Before);
  if (!(Op.Flags & OZZ_SITE_CHECKED) ||
      !(Name.starts_with("__asan_load") || Name.starts_with("__asan_store")))
    return nullptr;
  auto *Checked = dyn_cast<PtrToIntOperator>(Before->getOperand(0));
  return Checked && Checked->getPointerOperand() == Op.Address ? Before
                                                               : nullptr;
}

void replaceAccess(const Operation &Op, uint64_t Word) {
  Instruction *Access = Op.At, *Armed, *Idle;
  Instruction *Check = sanitizerCheckOf(Op);
  SplitBlockAndInsertIfThenElse(testArmed(Access), Access, &Armed, &Idle,
                                rarely(Access));
  BasicBlock *Join = Access->getParent();
  if (Check)
    Check->moveBefore(*Idle->getParent(), Idle->getIterator());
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

void guardComparisons(Module &M) {
  SmallVector<Instruction *> Calls;
  for (Function &F : M) {
    if (isOffLimits(F))
      continue;
    gatherAllocas(F);
    for (Instruction &I : instructions(F))
      if (StringRef Name = calleeOf(&I);
          Name.starts_with("__sanitizer_cov_trace_") && !Name.ends_with("_pc"))
        Calls.push_back(&I);
  }
  for (Instruction *Call : Calls) {
    Instruction *End = SplitBlockAndInsertIfThen(
        testFlag("ozz_comparing", Call), Call, false, rarely(Call));
    Call->moveBefore(*End->getParent(), End->getIterator());
  }
}

std::string instrument(Module &M) {
  Source Src(M);
  SiteTable Table(Src.unit());
  // The benchmark's baseline has the hooks and the sanitizers, but no OEMU.
  if (isUnseen(Src.unit()) || getenv("OZZ_BASELINE"))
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
