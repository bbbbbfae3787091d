#include "compiler/Driver/EntryChoice.h"

#include "compiler/Support/Suggest.h"
#include "compiler/Support/Text.h"
#include "compiler/Transforms/Entry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace hilt {

using Candidates = SmallVector<EntryChoice>;

/// The functions with a body: a module's own, and then those of nested ones.
static void collect(ModuleOp module, const std::string &prefix,
                    Candidates &candidates) {
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isDeclaration())
      candidates.push_back({function, prefix + function.getSymName().str()});
  for (auto nested : module.getOps<ModuleOp>()) {
    const std::optional<StringRef> name = nested.getSymName();
    collect(nested, name ? prefix + name->str() + "::" : prefix, candidates);
  }
}

static LogicalResult refuseAmbiguity(const Candidates &candidates) {
  SmallVector<std::string> names;
  for (const EntryChoice &candidate : candidates)
    names.push_back("@" + candidate.name);
  const llvm::StringSet<> distinct(llvm::from_range, names);
  return emitError(candidates.front().function->getLoc())
         << "cannot tell which function is the entry: "
         << llvm::join(names, ", ")
         << (distinct.size() < names.size()
                 ? "; give their modules names, and choose"
                 : "; choose")
         << " one with --entry, or with 'entry' in a sweep or a hilt.toml";
}

static FailureOr<func::FuncOp> findImplied(ModuleOp file,
                                           const Candidates &candidates) {
  auto getModule = [](const EntryChoice &candidate) {
    return candidate.function->getParentOfType<ModuleOp>();
  };
  ModuleOp module = candidates.empty() ? file : getModule(candidates.front());
  if (module != file && module != getModule(candidates.back()))
    return refuseAmbiguity(candidates);
  if (func::FuncOp entry = getEntryFunction(module))
    return entry;
  return failure();
}

static FailureOr<EntryChoice>
findNamed(ModuleOp file, const Candidates &candidates, StringRef name) {
  auto select = [&](auto isMatch) -> Candidates {
    return llvm::filter_to_vector(
        candidates,
        [&](const EntryChoice &candidate) { return isMatch(candidate.name); });
  };
  Candidates matches = select([&](StringRef full) { return full == name; });
  if (matches.empty())
    matches = select([&](StringRef full) {
      return full.consume_back(name) && full.ends_with("::");
    });
  // The outermost module is in no candidate's name, but the user may give it.
  if (const std::optional<StringRef> outer = file.getSymName();
      outer && matches.empty())
    matches = select(
        [&](StringRef full) { return name == (*outer + "::" + full).str(); });
  if (matches.size() == 1)
    return matches.front();
  if (!matches.empty())
    return refuseAmbiguity(matches);
  const auto known = llvm::map_to_vector(
      candidates, [](auto &candidate) { return StringRef(candidate.name); });
  return emitError(file.getLoc())
         << "no function with a body is called " << quote(name) << "; "
         << suggest(name, known);
}

FailureOr<EntryChoice> chooseEntry(ModuleOp file, StringRef name) {
  Candidates candidates;
  collect(file, "", candidates);
  if (name.empty() || candidates.empty()) {
    const FailureOr<func::FuncOp> implied = findImplied(file, candidates);
    if (failed(implied))
      return failure();
    return EntryChoice{.function = *implied};
  }

  FailureOr<EntryChoice> choice = findNamed(file, candidates, name);
  if (failed(choice))
    return failure();
  // Naming the implied function makes no other kernel of the file.
  const ScopedDiagnosticHandler silence(file.getContext(),
                                        [](Diagnostic &) { return success(); });
  if (findImplied(file, candidates).value_or(nullptr) == choice->function)
    choice->name.clear();
  return choice;
}

} // namespace hilt
