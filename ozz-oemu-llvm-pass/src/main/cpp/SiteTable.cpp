// SPDX-License-Identifier: Apache-2.0
#include "SiteTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ozz {

static std::string describe(const Frame &F) {
  return (F.File + "\t" + F.Function + "\t" + Twine(F.Line) + "\t").str();
}

SiteTable::SiteTable(StringRef Unit)
    : Unit(Unit), Text(("U\t" + Unit + "\n").str()) {}

int SiteTable::frameNumber(const Frame &F, int Parent) {
  std::string Line = "F\t" + describe(F) + itostr(Parent) + "\n";
  auto [Entry, IsNew] = Frames.try_emplace(Line, Frames.size());
  if (IsNew)
    Text += Line;
  return Entry->second;
}

uint64_t SiteTable::add(const Operation &Op, const Chain &C) {
  std::string Name = Unit.str() + "\t" + utostr(Op.Kind) + "\t";
  int Innermost = -1;
  for (const Frame &F : reverse(C)) {
    Name += describe(F);
    Innermost = frameNumber(F, Innermost);
  }
  std::string Ordinal = utostr(Ordinals[Name]++);
  uint64_t Word = xxHash64(Name + Ordinal) << OZZ_SITE_ID_SHIFT | Op.Flags |
                  Op.Order << OZZ_SITE_ORDER_SHIFT | Op.Kind;
  Text += "S\t" + utohexstr(Word, /*LowerCase=*/true) + "\t" +
          itostr(Innermost) + "\t" + Ordinal + "\n";
  return Word;
}

} // namespace ozz
