// SPDX-License-Identifier: Apache-2.0
#include "Source.h"

#include "ozz_site.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ozz {

Source::Source(const Module &M) : Unit(relative(M.getSourceFileName())) {}

// Site ids hash these paths, so they must not depend on where the build ran.
StringRef Source::relative(StringRef Path) {
  auto [Entry, IsNew] = Paths.try_emplace(Path);
  if (IsNew) {
    SmallString<128> Clean(Path);
    sys::path::remove_dots(Clean, /*remove_dot_dot=*/true);
    StringRef Rest = Clean;
    for (const char *Variable : {"KBUILD_EXTMOD", "OZZ_TREE"}) {
      const char *Root = getenv(Variable);
      if (Root && *Root && Rest.consume_front(std::string(Root) + "/"))
        break;
    }
    Entry->second = Rest.str();
  }
  return Entry->second;
}

// An access that the optimiser merged or moved has no line of its own.
static unsigned nearestLine(const Instruction &I, const DILocation *Place) {
  for (const Instruction &Near :
       make_range(I.getIterator(), I.getParent()->end()))
    for (const DILocation *L = Near.getDebugLoc(); L; L = L->getInlinedAt())
      if (L->getLine() && L->getInlinedAt() == Place->getInlinedAt())
        return L->getLine();
  return Place->getScope()->getSubprogram()->getLine();
}

Chain Source::chainOf(const Instruction &I) {
  auto FileOf = [&](const DIScope *Scope) {
    // Clang splits an absolute path at the part it shares with its directory.
    StringRef File = Scope->getFilename(), Folder = Scope->getDirectory();
    if (sys::path::is_absolute(File) || !sys::path::is_absolute(Folder))
      return relative(File);
    return relative((Folder + "/" + File).str());
  };
  Chain Result;
  const Function &F = *I.getFunction();
  const DILocation *L = I.getDebugLoc();
  if (!L && F.getSubprogram())
    L = DILocation::get(F.getContext(), 0, 0, F.getSubprogram());
  for (; L; L = L->getInlinedAt())
    Result.push_back({FileOf(L->getScope()),
                      L->getScope()->getSubprogram()->getName(),
                      L->getLine() ? L->getLine() : nearestLine(I, L)});
  if (Result.empty())
    Result.push_back({Unit, F.getName(), 0});
  return Result;
}

bool isUnseen(StringRef File) {
#define OZZ_UNSEEN(Prefix, Reason)                                             \
  if (File.starts_with(Prefix))                                                \
    return true;
#include "never_reordered.def"
#undef OZZ_UNSEEN
  return false;
}

bool isUnseen(const Chain &C) {
  return any_of(C, [](const Frame &F) { return isUnseen(F.File); });
}

unsigned flagsOf(const Chain &C) {
  auto Passes = [&](StringRef Prefix) {
    return any_of(C,
                  [&](const Frame &F) { return F.File.starts_with(Prefix); });
  };
  const Frame *Written =
      std::find_if(C.begin(), C.end() - 1,
                   [](const Frame &F) { return !F.File.ends_with(".h"); });
#define OZZ_LOCK(Prefix, Exclusive, Reason)                                    \
  if (Passes(Prefix))                                                          \
    return OZZ_SITE_PINNED | OZZ_SITE_LOCK |                                   \
           (Exclusive ? OZZ_SITE_EXCLUSIVE : 0);
#define OZZ_PINNED_HELPER(Prefix, Reason)                                      \
  if (Passes(Prefix))                                                          \
    return OZZ_SITE_PINNED;
#define OZZ_PINNED_CODE(Prefix, Reason)                                        \
  if (Written->File.starts_with(Prefix))                                       \
    return OZZ_SITE_PINNED;
#include "never_reordered.def"
  return 0;
}

} // namespace ozz
