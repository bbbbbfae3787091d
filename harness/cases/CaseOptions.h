// How a case asks to be run: its file hilt.toml.
#pragma once

#include "compiler/Target/Config.h"

#include <optional>

namespace hilt {

/// What tells one run of a case from another. All of it may be left open.
struct RunChoices {
  /// These, with what `more` decides in their place.
  RunChoices overriddenBy(const RunChoices &more) const;

  /// Those of these that `other` decides too.
  RunChoices restrictedTo(const RunChoices &other) const;

  /// As on a command line: "--target", "pim", "--set", "hw.lanes=2".
  std::vector<std::string> toArguments() const;
  /// The text of a hilt.toml.
  std::string toToml() const;

  /// A built-in target's name, or a path.
  std::string target;
  /// Each key once.
  std::vector<Setting> settings;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> stallSeed;
  std::optional<bool> exact;
};

struct CaseOptions {
  static constexpr llvm::StringLiteral FileName = "hilt.toml";

  /// Empty unless `path` is a folder with that file. Status::Invalid if it is
  /// malformed, or names an unknown target that `given` does not replace.
  static llvm::Expected<CaseOptions> read(llvm::StringRef path,
                                          const RunChoices &given);
  /// Only its entry, as in WorkloadOptions. A sweep reads nothing else of it.
  static llvm::Expected<std::string> readEntry(llvm::StringRef path);

  RunChoices choices;
  /// Further runs for `hilt test`, each as it differs from `choices`.
  std::vector<RunChoices> variants;
  /// Parameters without which a target has nothing to run the case on.
  std::vector<std::string> needs;
};

} // namespace hilt
