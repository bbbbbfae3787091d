#include "db/queries/ChangedInputs.h"

#include "db/Spelling.h"

#include <set>

namespace hilt::db {
namespace {

namespace json = llvm::json;
using Changes = std::vector<ChangedInput>;

struct Field {
  llvm::StringLiteral key;
  llvm::StringLiteral what;
  /// Its values would tell a reader nothing.
  bool isHash = false;
};

constexpr std::array Fields{Field{"kernel_hash", "kernel", true},
                            Field{"inputs_hash", "inputs", true},
                            Field{"seed", "seed"},
                            Field{"hilt_build", "hilt build", true},
                            Field{"hilt_version", "hilt version"},
                            Field{"target_hash", "target definition", true},
                            Field{"costs_hash", "cost model", true},
                            Field{"quantize", "quantize"},
                            Field{"stall_seed", "stall_seed"},
                            Field{"max_cycles", "max_cycles"},
                            Field{"rtol", "rtol"},
                            Field{"atol", "atol"},
                            Field{"noise_factor", "noise_factor"}};

/// "a -> b", if both objects have a value for `key` and the values differ.
std::optional<std::string> describeChange(const json::Object &before,
                                          const json::Object &after,
                                          llvm::StringRef key) {
  const json::Value *a = before.get(key);
  const json::Value *b = after.get(key);
  if (!a || !b || *a == *b || *a == "" || *b == "")
    return std::nullopt;
  return spell(*a) + " -> " + spell(*b);
}

std::set<std::string> getKeys(const json::Object &a, const json::Object &b) {
  std::set<std::string> keys;
  for (const json::Object *object : {&a, &b})
    for (const auto &member : *object)
      keys.insert(member.first.str());
  return keys;
}

void addFiles(const json::Object &before, const json::Object &after,
              Changes &changes) {
  if (before.empty() || after.empty())
    return changes.push_back({"rtl", ""});
  for (const std::string &name : getKeys(before, after)) {
    if (!before.get(name))
      changes.push_back({"rtl", name + " (added)"});
    else if (!after.get(name))
      changes.push_back({"rtl", name + " (removed)"});
    else if (*before.get(name) != *after.get(name))
      changes.push_back({"rtl", name});
  }
}

void addDefaults(const TrialRecord &before, const TrialRecord &after,
                 Changes &changes) {
  // One default may follow from a setting, as the vector width from the lanes.
  if (before.settings != after.settings || before.target != after.target)
    return;
  for (const std::string &key : getKeys(before.params, after.params))
    if (auto values = describeChange(before.params, after.params, key))
      changes.push_back({"parameter default", key + " " + *values});
}

} // namespace

std::string toString(const ChangedInput &change) {
  return change.detail.empty() ? change.what
                               : change.what + " " + change.detail;
}

json::Value toJSON(const ChangedInput &change) {
  return json::Object{{"what", change.what}, {"detail", change.detail}};
}

llvm::Expected<TrialInputs> TrialInputs::read(Database &database, TrialId id) {
  llvm::Expected<StoredTrial> stored = database.getTrial(id);
  if (!stored)
    return stored.takeError();
  TrialInputs inputs{.trial = std::move(stored->record)};
  if (llvm::Error error = database.getConnection().forEachRow(
          "SELECT key, value FROM rtl, json_each(files) WHERE hash = ?1",
          {inputs.trial.provenance.getString("rtl_hash").value_or("").str()},
          [&](const Statement &row) {
            inputs.rtlFiles[row.getText(0).str()] = row.getText(1).str();
          }))
    return error;
  return inputs;
}

Changes findChangedInputs(const TrialInputs &before, const TrialInputs &after) {
  const TrialRecord &a = before.trial;
  const TrialRecord &b = after.trial;
  Changes changes;
  if (describeChange(a.provenance, b.provenance, "rtl_hash"))
    addFiles(before.rtlFiles, after.rtlFiles, changes);
  if (a.target != b.target)
    changes.push_back({"target", a.target + " -> " + b.target});
  for (const Field &field : Fields)
    if (auto values = describeChange(a.provenance, b.provenance, field.key))
      changes.push_back({field.what.str(), field.isHash ? "" : *values});
  addDefaults(a, b, changes);
  return changes;
}

llvm::Expected<Changes> findChangedInputs(Database &beforeDatabase,
                                          TrialId before,
                                          Database &afterDatabase,
                                          TrialId after) {
  llvm::Expected<TrialInputs> first = TrialInputs::read(beforeDatabase, before);
  if (!first)
    return first.takeError();
  llvm::Expected<TrialInputs> second = TrialInputs::read(afterDatabase, after);
  if (!second)
    return second.takeError();
  return findChangedInputs(*first, *second);
}

} // namespace hilt::db
