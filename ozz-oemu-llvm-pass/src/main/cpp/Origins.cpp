// SPDX-License-Identifier: Apache-2.0
#include "Origins.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ozz {
namespace {

/// An address that takes more values than this to compute may come from any.
constexpr unsigned MostTraced = 64;

/// What an address is computed from.
struct Sources {
  SmallSetVector<Operation *, 4> Loads;
  /// The load whose entry slot stands for the function's arguments, if needed.
  Operation *Entry = nullptr;
  bool Any = false;
};

class Assigner {
public:
  Assigner(const Function &F, MutableArrayRef<Operation> Ops,
           const DominatorTree &Dominators)
      : Dominators(Dominators), Loops(Dominators),
        LastSlot(xxHash64(F.getName())) {
    for (Operation &Op : Ops)
      if (Op.ByValue && Op.Kind == OZZ_KIND_LOAD) {
        Loads[Op.At] = &Op;
        FirstLoads.try_emplace(Op.At->getParent(), &Op);
      }
  }

  /// Says which slots hold all that the address of \p Load depends on.
  void assign(Operation &Load) {
    Sources Always = fewEnough(trace(Load, nullptr), Load);
    uint64_t Slots = slotsOf(Always);
    Load.Origins |= Slots;
    // A loop may step by an amount that was loaded before it. The address does
    // not depend on that load until the second turn.
    const Loop *L = Loops.getLoopFor(Load.At->getParent());
    if (!L)
      return;
    Sources First = fewEnough(trace(Load, L), Load);
    if (!First.Any && (Always.Any || any_of(Always.Loads, [&](Operation *Op) {
                         return !L->contains(Op->At) &&
                                !First.Loads.contains(Op);
                       }))) {
      Load.FirstSources = slotsOf(First);
      Load.InFirstTurn = firstTurnOf(*L);
    }
  }

private:
  /// Given \p FirstTurnOf, it leaves out what earlier turns of that loop made.
  Sources trace(const Operation &Load, const Loop *FirstTurnOf) const {
    Sources Found;
    // Each value, with the loop if it was computed in this very turn.
    SmallSetVector<std::pair<const Value *, const Loop *>, 16> Work;
    Work.insert({Load.Address, FirstTurnOf});
    for (unsigned I = 0; I < Work.size() && !Found.Any; ++I) {
      auto [V, L] = Work[I];
      const auto *Maker = dyn_cast<Instruction>(V);
      if (Operation *Source = Loads.lookup(V)) {
        Found.Loads.insert(Source);
      } else if (isa<Argument>(V) && firstBefore(Load)) {
        Found.Entry = firstBefore(Load);
      } else if (Maker && onlyComputes(*Maker) && Work.size() < MostTraced) {
        bool InTurn = L && L->contains(Maker);
        const auto *Phi = dyn_cast<PHINode>(Maker);
        bool Carried = InTurn && Phi && Phi->getParent() == L->getHeader();
        for (const Use &Operand : Maker->operands())
          if (!Carried || !L->contains(Phi->getIncomingBlock(Operand)))
            Work.insert({Operand.get(), InTurn && !Carried ? L : nullptr});
      } else {
        Found.Any = !isa<Constant, MetadataAsValue>(V);
      }
    }
    return Found;
  }

  /// Leaves out the sources that others pass on, if they would not all fit.
  Sources fewEnough(Sources Found, const Operation &Load) const {
    auto Fits = [&] {
      return Found.Loads.size() + !!Found.Entry <= OZZ_ORIGIN_SOURCES;
    };
    if (Found.Any || Fits())
      return Found;
    for (Operation *Later :
         SmallVector<Operation *>(Found.Loads.getArrayRef())) {
      if (!Dominators.dominates(Later->At, Load.At))
        continue;
      Sources Passed = trace(*Later, Loops.getLoopFor(Later->At->getParent()));
      Found.Loads.remove_if([&](Operation *Earlier) {
        return Earlier != Later && Passed.Loads.contains(Earlier) &&
               Dominators.dominates(Earlier->At, Later->At);
      });
    }
    Found.Any = !Fits();
    return Found;
  }

  uint64_t slotsOf(const Sources &Found) {
    if (Found.Any)
      return 1ULL << OZZ_ORIGIN_ANY_SHIFT;
    uint64_t Slots =
        Found.Entry ? slot(*Found.Entry, OZZ_ORIGIN_ENTRY_SHIFT) : 0;
    for (Operation *Source : Found.Loads)
      Slots =
          Slots << OZZ_ORIGIN_SLOT_BITS | slot(*Source, OZZ_ORIGIN_VALUE_SHIFT);
    return Slots << OZZ_ORIGIN_SOURCES_SHIFT;
  }

  Value *firstTurnOf(const Loop &L) {
    PHINode *&Flag = FirstTurns[&L];
    if (!Flag) {
      IRBuilder<> B(L.getHeader(), L.getHeader()->begin());
      Flag = B.CreatePHI(B.getInt1Ty(), 2);
      for (BasicBlock *From : predecessors(L.getHeader()))
        Flag->addIncoming(B.getInt1(!L.contains(From)), From);
    }
    return Flag;
  }

  /// The earliest load that always runs before \p Load. By then the function's
  /// arguments are what they will be, and so is all that they depend on.
  Operation *firstBefore(const Operation &Load) const {
    Operation *First = nullptr;
    for (const DomTreeNode *Node = Dominators.getNode(Load.At->getParent());
         Node; Node = Node->getIDom())
      if (Operation *Op = FirstLoads.lookup(Node->getBlock()))
        First = Op;
    return First == &Load ? nullptr : First;
  }

  /// Functions may share slots, which only orders more.
  uint64_t slot(Operation &Op, unsigned Shift) {
    constexpr uint64_t Mask = (1 << OZZ_ORIGIN_SLOT_BITS) - 1;
    if (!(Op.Origins >> Shift & Mask))
      Op.Origins |= (++LastSlot % Mask + 1) << Shift;
    return Op.Origins >> Shift & Mask;
  }

  const DominatorTree &Dominators;
  LoopInfo Loops;
  uint64_t LastSlot;
  DenseMap<const Loop *, PHINode *> FirstTurns;
  DenseMap<const Value *, Operation *> Loads;
  DenseMap<const BasicBlock *, Operation *> FirstLoads;
};

} // namespace

void assignOrigins(const Function &F, MutableArrayRef<Operation> Ops,
                   const Heads &Trails, const DominatorTree &Dominators) {
  Assigner Slots(F, Ops, Dominators);
  for (Operation &Op : Ops) {
    bool Scalar = Op.ByValue && Op.Kind == OZZ_KIND_LOAD;
    if (Scalar || Op.SourceArgument)
      Slots.assign(Op);
    if (Scalar && Trails.isReturned(Op.At))
      Op.Origins |= 1ULL << OZZ_ORIGIN_RETURNED_SHIFT;
  }
}

} // namespace ozz
