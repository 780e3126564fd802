// SPDX-License-Identifier: Apache-2.0
#ifndef OZZ_SITE_TABLE_H
#define OZZ_SITE_TABLE_H

#include "Operation.h"
#include "Source.h"
#include "llvm/ADT/StringMap.h"

namespace ozz {

/// Names the sites of one translation unit. docs/architecture.md has the
/// format of its text.
class SiteTable {
public:
  explicit SiteTable(llvm::StringRef Unit);

  /// Returns the new site's word.
  uint64_t add(const Operation &Op, const Chain &C);

  const std::string &text() const { return Text; }

private:
  int frameNumber(const Frame &F, int Parent);

  llvm::StringRef Unit;
  llvm::StringMap<int> Frames;
  llvm::StringMap<unsigned> Ordinals;
  std::string Text;
};

} // namespace ozz

#endif
