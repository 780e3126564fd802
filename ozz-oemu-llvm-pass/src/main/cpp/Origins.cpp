// SPDX-License-Identifier: Apache-2.0
#include "Origins.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ozz {
namespace {

/// An address that takes more values than this to compute may come from any.
constexpr unsigned MostTraced = 64;

class Assigner {
public:
  Assigner(const Function &F, MutableArrayRef<Operation> Ops,
           const DominatorTree &Dominators)
      : Dominators(Dominators), LastSlot(xxHash64(F.getName())) {
    for (Operation &Op : Ops)
      if (Op.ByValue && Op.Kind == OZZ_KIND_LOAD) {
        Loads[Op.At] = &Op;
        FirstLoads.try_emplace(Op.At->getParent(), &Op);
      }
  }

  /// The slots that hold all that the address of \p Load depends on.
  uint64_t sourcesOf(const Operation &Load) {
    SmallSetVector<uint64_t, 4> Slots;
    SmallPtrSet<const Value *, 16> Seen{Load.Address};
    SmallVector<const Value *> Work{Load.Address};
    while (!Work.empty()) {
      const Value *V = Work.pop_back_val();
      const auto *Maker = dyn_cast<Instruction>(V);
      if (Operation *Source = Loads.lookup(V)) {
        Slots.insert(slot(*Source, OZZ_ORIGIN_VALUE_SHIFT));
      } else if (isa<Argument>(V) && firstBefore(Load)) {
        Slots.insert(slot(*firstBefore(Load), OZZ_ORIGIN_ENTRY_SHIFT));
      } else if (Maker && onlyComputes(*Maker) && Seen.size() < MostTraced) {
        for (const Value *Operand : Maker->operand_values())
          if (Seen.insert(Operand).second)
            Work.push_back(Operand);
      } else if (!isa<Constant, MetadataAsValue>(V)) {
        return 1ULL << OZZ_ORIGIN_ANY_SHIFT;
      }
    }
    if (Slots.size() > OZZ_ORIGIN_SOURCES)
      return 1ULL << OZZ_ORIGIN_ANY_SHIFT;
    uint64_t Sources = 0;
    for (uint64_t Slot : Slots)
      Sources = Sources << OZZ_ORIGIN_SLOT_BITS | Slot;
    return Sources << OZZ_ORIGIN_SOURCES_SHIFT;
  }

private:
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
  uint64_t LastSlot;
  DenseMap<const Value *, Operation *> Loads;
  DenseMap<const BasicBlock *, Operation *> FirstLoads;
};

} // namespace

void assignOrigins(const Function &F, MutableArrayRef<Operation> Ops,
                   const Heads &Trails, const DominatorTree &Dominators) {
  Assigner Slots(F, Ops, Dominators);
  for (Operation &Op : Ops) {
    if (Op.ByValue && Op.Kind == OZZ_KIND_LOAD) {
      uint64_t Sources = Slots.sourcesOf(Op);
      Op.Origins |= Sources | uint64_t(Trails.isReturned(Op.At))
                                  << OZZ_ORIGIN_RETURNED_SHIFT;
    }
  }
}

} // namespace ozz
