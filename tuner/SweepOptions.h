// How a sweep searches: the keys at the top of its file.
#pragma once

#include "compiler/Support/Toml.h"
#include "db/Goal.h"
#include "tuner/Budget.h"

namespace hilt {

struct SweepOptions {
  /// By default, guided with a budget and grid without.
  std::string strategy;
  Budget budget;
  uint64_t searchSeed = 0;
  /// Whether a guided search starts from earlier sweeps.
  bool usesHistory = true;
  bool confirms = true;
  /// Of a job that met a fault of hilt or its machine.
  unsigned retries = 2;
  /// On the wall clock. Each retry has twice as long.
  std::chrono::milliseconds trialTimeout = std::chrono::hours(1);
};

/// What the command line puts in the place of the file's keys.
struct SweepOverrides {
  void applyTo(SweepOptions &options) const;

  std::optional<std::string> strategy;
  Budget budget;
  std::optional<uint64_t> searchSeed;
  std::optional<bool> usesHistory;
  std::optional<bool> confirms;
};

llvm::Expected<SweepOptions> readSweepOptions(const toml::table &root);

/// Reads `objective` and `limits` over what `goal` has.
llvm::Error readGoal(const toml::table &table, db::Goal &goal);

/// Without the key, these leave `out` as it is.
llvm::Error readText(const toml::table &table, const char *key,
                     std::string &out);

/// `TomlType` is int64_t or double.
template <typename TomlType, typename Out>
llvm::Error readAtLeast(const toml::table &table, const char *key, int least,
                        Out &out) {
  const toml::node *node = table.get(key);
  if (!node)
    return llvm::Error::success();
  TomlType value = 0;
  if (llvm::Error error = readValue(*node, key, value))
    return error;
  if (!std::isfinite(value) || value < least)
    return failAt(*node, "'{0}' must be finite and at least {1}", key, least);
  out = value;
  return llvm::Error::success();
}

} // namespace hilt
