// SPDX-License-Identifier: Apache-2.0
#include "Assembly.h"
#include "Instrument.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace ozz {
namespace {

Function *definitionOf(Module &M, StringRef Name) {
  // A system call without arguments is an alias.
  GlobalValue *G = M.getNamedValue(Name);
  auto *F = G ? dyn_cast_or_null<Function>(G->getAliaseeObject()) : nullptr;
  return F && !F->isDeclaration() ? F : nullptr;
}

Value *asWord(Value *V, IRBuilder<> &B) {
  return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                     : B.CreateZExt(V, B.getInt64Ty());
}

Value *argumentAsWord(Function &F, unsigned Index, IRBuilder<> &B) {
  return Index < F.arg_size() ? asWord(F.getArg(Index), B) : B.getInt64(0);
}

FunctionCallee hookOnTwoWords(Module &M, StringRef Hook) {
  Type *Word = Type::getInt64Ty(M.getContext());
  return M.getOrInsertFunction(Hook, Word, Word, Word);
}

void hookEntry(Module &M, StringRef Name, StringRef Hook) {
  if (Function *F = definitionOf(M, Name)) {
    IRBuilder<> B(&*F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    B.CreateCall(M.getOrInsertFunction(Hook, B.getVoidTy(), B.getInt64Ty(),
                                       B.getInt64Ty(), B.getInt64Ty()),
                 {argumentAsWord(*F, 0, B), argumentAsWord(*F, 1, B),
                  argumentAsWord(*F, 2, B)});
  }
}

void hookReturns(Module &M, StringRef Name, StringRef Hook) {
  if (Function *F = definitionOf(M, Name))
    for (BasicBlock &Block : *F)
      if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
        IRBuilder<> B(Return);
        B.CreateCall(M.getOrInsertFunction(Hook, B.getVoidTy()));
      }
}

void hookIndirectCalls(Module &M, StringRef Name, StringRef Before,
                       StringRef After) {
  Function *F = definitionOf(M, Name);
  if (!F)
    return;
  for (Instruction &I : instructions(*F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->isIndirectCall())
      continue;
    IRBuilder<> B(Call);
    Value *Token =
        B.CreateCall(hookOnTwoWords(M, Before),
                     {asWord(Call->getCalledOperand(), B),
                      Call->arg_empty() ? B.getInt64(0)
                                        : asWord(Call->getArgOperand(0), B)});
    B.SetInsertPoint(Call->getNextNode());
    B.SetCurrentDebugLocation(Call->getDebugLoc());
    B.CreateCall(M.getOrInsertFunction(After, B.getVoidTy(), B.getInt64Ty()),
                 {Token});
  }
}

void hookResult(Module &M, StringRef Name, StringRef Hook) {
  if (Function *F = definitionOf(M, Name))
    for (BasicBlock &Block : *F)
      if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
        IRBuilder<> B(Return);
        Value *Result = B.CreateCall(
            hookOnTwoWords(M, Hook),
            {argumentAsWord(*F, 0, B), asWord(Return->getReturnValue(), B)});
        Return->setOperand(0, B.CreateTrunc(Result, F->getReturnType()));
      }
}

void skipWhile(Module &M, StringRef Name, StringRef Flag) {
  Function *F = definitionOf(M, Name);
  if (!F)
    return;
  Instruction *Body = &*F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> B(Body);
  Value *Set = B.CreateIsNotNull(
      B.CreateLoad(B.getInt8Ty(), M.getOrInsertGlobal(Flag, B.getInt8Ty())));
  Instruction *End = SplitBlockAndInsertIfThen(Set, Body, /*Unreachable=*/true);
  B.SetInsertPoint(End);
  if (F->getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Constant::getNullValue(F->getReturnType()));
  End->eraseFromParent();
}

bool isHeaderHelper(const Function &F) {
  const DISubprogram *Place = F.getSubprogram();
  return Place && Place->getFilename().ends_with(".h") && F.hasLocalLinkage() &&
         !F.hasFnAttribute(Attribute::NoInline);
}

bool holdsBarrier(const Function &F) {
  static const Regex OneWay(
      "^(raw_atomic|arch_).*_(acquire|release|bit_lock|bit_unlock)$");
  return OneWay.match(F.getName()) ||
         any_of(instructions(F),
                [](const Instruction &I) { return isMarked(assemblyText(I)); });
}

// A barrier is named and dropped by the line that calls its helper, and a
// helper that stays out of line, as on a cold path, has no such line.
void inlineBarrierHelpers(Module &M) {
  SetVector<Function *> Helpers;
  for (Function &F : M)
    if (isHeaderHelper(F) && holdsBarrier(F))
      Helpers.insert(&F);
  for (size_t Next = 0; Next < Helpers.size(); ++Next) {
    Function *Helper = Helpers[Next];
    Helper->addFnAttr(Attribute::AlwaysInline);
    for (User *Use : Helper->users())
      if (auto *Call = dyn_cast<CallBase>(Use))
        if (isHeaderHelper(*Call->getFunction()))
          Helpers.insert(Call->getFunction());
  }
}

} // namespace

void prepare(Module &M) {
  inlineBarrierHelpers(M);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (ordersMemory(assemblyText(I)))
        cast<CallBase>(I).addFnAttr(Attribute::NoMerge);

  // The hooked functions are all in vmlinux; a module may reuse a name.
  if (getenv("OZZ_MODULE"))
    return;
#define OZZ_ENTER(Name, Hook) hookEntry(M, Name, #Hook);
#define OZZ_LEAVE(Name, Hook) hookReturns(M, Name, #Hook);
#define OZZ_AROUND(Name, Before, After)                                        \
  hookIndirectCalls(M, Name, #Before, #After);
#define OZZ_RESULT(Name, Hook) hookResult(M, Name, #Hook);
#define OZZ_SKIP(Name, Flag) skipWhile(M, Name, #Flag);
#include "hooks.def"
}

} // namespace ozz
