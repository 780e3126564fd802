// SPDX-License-Identifier: Apache-2.0
#include "Overtaking.h"

#include "Guards.h"
#include "Heads.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace ozz {
namespace {

// These bound the time of the search, and the code that the pass adds.
constexpr unsigned MostComputed = 8;
constexpr unsigned MostWalked = 300;
constexpr unsigned MostStoresPerRead = 4;

bool onlyObserves(const Instruction &I) {
  StringRef Name = calleeOf(&I);
  return isa<AssumeInst>(I) || Name.starts_with("__sanitizer_cov_trace_") ||
         Name.starts_with("__asan_load") || Name.starts_with("__asan_store") ||
         Name.starts_with("__kasan_check_");
}

bool isCopy(ArrayRef<Operation> Ops, unsigned Index) {
  return Ops[Index].Kind == OZZ_KIND_LOAD && Index + 1 < Ops.size() &&
         Ops[Index + 1].At == Ops[Index].At &&
         Ops[Index + 1].Kind == OZZ_KIND_STORE;
}

bool mayBeLate(ArrayRef<Operation> Ops, unsigned Index) {
  const Operation &Op = Ops[Index];
  // What has gone to user memory cannot be taken back.
  if (Op.ReadsForCallee)
    return false;
  return (Op.Kind == OZZ_KIND_LOAD || Op.Kind == OZZ_KIND_RMW) &&
         !(Op.Flags & OZZ_SITE_PINNED);
}

/// A release is included, since a test may drop its order.
bool mayOvertake(const Operation &Op) {
  return (Op.Kind == OZZ_KIND_RMW ||
          (Op.Kind == OZZ_KIND_STORE && Op.ByValue)) &&
         !(Op.Flags & OZZ_SITE_PINNED);
}

/// One read, with what is computed from its value and what uses either.
class Trail {
public:
  Trail(Instruction &Read, bool Copies) : Read(Read), Copies(Copies) {
    Values.insert(&Read);
    for (unsigned I = 0; I < Values.size(); ++I)
      for (Use &U : Values[I]->uses())
        add(U);
  }

  /// The instructions that follow the read on some path without a use.
  SmallVector<Instruction *> reachedUnused() const {
    SmallSetVector<Instruction *, 32> Reached;
    Reached.insert(Read.getNextNode());
    for (unsigned I = 0; I < Reached.size() && I < MostWalked; ++I) {
      Instruction *At = Reached[I];
      if (At == &Read || isUse(*At))
        continue;
      if (!At->isTerminator())
        Reached.insert(At->getNextNode());
      else
        for (BasicBlock *Next : successors(At))
          Reached.insert(&Next->front());
    }
    return Reached.takeVector();
  }

  /// Whether any path from the read to \p Store has a use, or is too long.
  bool isUsedBefore(const Instruction &Store) const {
    SmallPtrSet<const Instruction *, 32> Seen{&Store};
    SmallVector<const Instruction *> Work{&Store};
    while (!Work.empty()) {
      const Instruction *At = Work.pop_back_val();
      if (At == &Read)
        continue;
      if (isUse(*At) || Seen.size() > MostWalked)
        return true;
      auto Visit = [&](const Instruction *Before) {
        if (Seen.insert(Before).second)
          Work.push_back(Before);
      };
      if (At->getPrevNode())
        Visit(At->getPrevNode());
      else
        for (const BasicBlock *Before : predecessors(At->getParent()))
          Visit(Before->getTerminator());
    }
    return false;
  }

  /// Any other value is computed afresh on the way from \p Store to its use.
  SmallVector<Instruction *, 2>
  computedBefore(const Instruction &Store,
                 const DominatorTree &Dominators) const {
    SmallVector<Instruction *, 2> Found;
    for (Instruction *Value : drop_begin(Values))
      if (Dominators.dominates(Value, &Store))
        Found.push_back(Value);
    sort(Found, [&](const Instruction *A, const Instruction *B) {
      return A != B && Dominators.dominates(A, B);
    });
    return Found;
  }

private:
  void add(Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (auto *Phi = dyn_cast<PHINode>(User))
      Uses.insert(Phi->getIncomingBlock(U)->getTerminator());
    else if (onlyComputes(*User) && Values.size() <= MostComputed)
      Values.insert(User);
    else if (!calleeOf(User).starts_with("__sanitizer_cov_trace_"))
      Uses.insert(User);
  }

  /// The runtime sees what reads the result of a copy, unless that is unseen
  /// code.
  bool isUse(const Instruction &I) const {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Uses.contains(&I) || (Copies && Call && !Call->isInlineAsm() &&
                                 !isa<IntrinsicInst>(I) && !onlyObserves(I));
  }

  Instruction &Read;
  bool Copies;
  SmallSetVector<Instruction *, 8> Values;
  SmallPtrSet<const Instruction *, 8> Uses;
};

} // namespace

std::vector<SmallVector<LateRead, 0>>
findOvertaking(ArrayRef<Operation> Ops, const DominatorTree &Dominators) {
  DenseMap<const Instruction *, unsigned> Stores;
  for (auto [Index, Op] : enumerate(Ops))
    if (mayOvertake(Op) && Dominators.isReachableFromEntry(Op.At->getParent()))
      Stores[Op.At] = Index;

  std::vector<SmallVector<LateRead, 0>> Found(Ops.size());
  for (unsigned Read = 0; Read < Ops.size() && !Stores.empty(); ++Read) {
    if (!mayBeLate(Ops, Read))
      continue;
    Trail Value(*Ops[Read].At, isCopy(Ops, Read));
    SmallVector<Instruction *> Reached = Value.reachedUnused();
    SmallVector<unsigned> Later;
    for (const Instruction *I : reverse(Reached))
      if (Stores.contains(I) && I != Ops[Read].At &&
          Dominators.dominates(Ops[Read].At, I) && !Value.isUsedBefore(*I))
        Later.push_back(Stores[I]);
    // Marked stores are those that publish. The farthest of the rest pass most.
    SmallVector<unsigned> Best;
    for (bool Marked : {true, false})
      copy_if(Later, std::back_inserter(Best), [&](unsigned Store) {
        return Marked == (Ops[Store].Order != OZZ_ORDER_PLAIN);
      });
    for (unsigned Store : ArrayRef(Best).take_front(MostStoresPerRead))
      Found[Store].push_back(
          {Read, Value.computedBefore(*Ops[Store].At, Dominators)});
  }
  for (SmallVector<LateRead, 0> &Reads : Found) {
    std::reverse(Reads.begin(), Reads.end());
    Reads.truncate(std::min<size_t>(Reads.size(), OZZ_OFFERED_READS));
  }
  return Found;
}

} // namespace ozz
