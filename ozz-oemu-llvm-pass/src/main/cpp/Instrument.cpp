// SPDX-License-Identifier: Apache-2.0
#include "Instrument.h"

#include "Callbacks.h"
#include "Classify.h"
#include "Guards.h"
#include "Origins.h"
#include "SiteTable.h"
#include "llvm/IR/InstIterator.h"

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

void instrument(Function &F, Source &Src, SiteTable &Table) {
  gatherAllocas(F);
  Heads Trails(F);
  DominatorTree Dominators(F);
  SmallVector<Operation> Ops = findOperations(F, Trails, Src);
  // Learn all first: splitting blocks moves the lines near each site.
  for (Operation &Op : Ops)
    Op.Word = Table.add(Op, Src.chainOf(*Op.At));
  assignOrigins(F, Ops, Trails, Dominators);
  SmallVector<Instruction *> Calls = findLeadingResults(F, Trails, Src);
  addCallbacks(Ops, findOvertaking(Ops, Dominators));
  for (Instruction *Call : Calls)
    announceResult(*Call);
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
    Instruction *End = guard("ozz_comparing", Call, Call->getDebugLoc());
    Call->moveBefore(*End->getParent(), End->getIterator());
  }
}

std::string instrument(Module &M) {
  Source Src(M);
  SiteTable Table(Src.unit());
  // The benchmark's baseline has the hooks and the sanitizers, but no OEMU.
  if (isUnseen(Src.unit()) || getenv("OZZ_BASELINE"))
    return Table.text();

  for (Function &F : M)
    if (!isOffLimits(F))
      instrument(F, Src, Table);
  return Table.text();
}

} // namespace ozz
