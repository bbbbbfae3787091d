// Prints one trial whole.
#include "db/Spelling.h"
#include "db/text/Printing.h"
#include "db/text/Reports.h"

#include "llvm/ADT/StringExtras.h"

namespace hilt::db {
namespace {

namespace json = llvm::json;

/// Labels, and beside them texts of any number of lines.
class Fields {
public:
  /// Leaves out an empty text.
  void add(const llvm::Twine &label, const llvm::Twine &text) {
    if (std::string whole = text.str(); !whole.empty())
      fields.emplace_back(escapeControls(label.str()), std::move(whole));
  }

  /// The members of inner objects get dotted labels.
  void addAll(const json::Object &object, const std::string &prefix) {
    for (const auto *member : json::sortedElements(object)) {
      const std::string label = prefix + member->first.str();
      if (const json::Object *inner = member->second.getAsObject())
        addAll(*inner, label + ".");
      else if (!member->second.getAsNull())
        add(label, spell(member->second));
    }
  }

  void print(llvm::raw_ostream &os) const {
    size_t width = 0;
    for (const auto &[label, text] : fields)
      width = std::max(width, label.size());
    for (const auto &[label, text] : fields) {
      llvm::StringRef lead = label;
      for (llvm::StringRef line :
           llvm::split(llvm::StringRef(text).rtrim(), '\n'))
        os << llvm::left_justify(std::exchange(lead, ""), width + 2)
           << escapeControls(line) << '\n';
    }
  }

private:
  std::vector<std::pair<std::string, std::string>> fields;
};

/// "trial 7 of sweep 2".
llvm::Expected<std::string> describeTrial(Database &database, TrialId id) {
  llvm::Expected<StoredTrial> trial = database.getTrial(id);
  if (!trial)
    return trial.takeError();
  if (!trial->sweep)
    return llvm::formatv("trial {0}, a single run", id);
  return llvm::formatv("trial {0} of sweep {1}", id, *trial->sweep);
}

std::string describeConfirmation(const json::Object &confirmation) {
  if (confirmation.empty())
    return "not checked";
  std::string text =
      confirmation.getBoolean("confirmed") == true ? "yes" : "no";
  if (auto model = confirmation.getString("model"))
    text += *model == "flat" ? ", on the flat mesh"
                             : ", on tiles of their true sizes";
  if (const json::Value *seed = confirmation.get("stall_seed"))
    text += " and with stall seed " + spell(*seed);
  if (auto seconds = confirmation.getNumber("seconds"))
    text += llvm::formatv(", in {0:f1} s", *seconds);
  if (auto message = confirmation.getString("message");
      message && !message->empty())
    text += "\n" + message->str();
  return text;
}

void addResult(Fields &fields, const TrialRecord &trial) {
  auto addEstimate = [&](const char *label, std::optional<double> value,
                         const char *unit) {
    if (value)
      fields.add(label, llvm::formatv("{0} {1} (estimate)",
                                      spell(roundTo(*value, 4)), unit));
  };
  fields.add("status", toString(trial.status));
  fields.add("message", trial.message);
  if (trial.cycles)
    fields.add("cycles", llvm::Twine(*trial.cycles));
  if (trial.boundCycles)
    fields.add("bound", llvm::Twine(*trial.boundCycles));
  if (trial.dataSets != 1)
    fields.add("data sets", llvm::Twine(trial.dataSets));
  fields.add("bottleneck", trial.bottleneck);
  addEstimate("area", trial.area, "mm²");
  addEstimate("energy", trial.energy, "µJ");
  fields.add("confirmed", describeConfirmation(trial.confirmation));
}

llvm::Error addOrigin(Fields &fields, Database &database,
                      const StoredTrial &stored) {
  auto add = [&](const char *label, std::optional<TrialId> id,
                 const std::string &reason) {
    if (!id)
      return llvm::Error(llvm::Error::success());
    llvm::Expected<std::string> origin = describeTrial(database, *id);
    if (origin)
      fields.add(label, *origin + ": " + reason);
    return origin.takeError();
  };
  const TrialRecord &trial = stored.record;
  if (llvm::Error error = add("reused from", trial.reusedFrom,
                              "nothing that decides the result had changed"))
    return error;
  if (llvm::Error error =
          add("derived from", trial.derivedFrom, trial.derivation))
    return error;
  fields.add("key", stored.key);
  return database.getConnection().forEachRow(
      "SELECT started_at, finished_at FROM trial WHERE id = ?1", {stored.id},
      [&](const Statement &row) {
        fields.add("started", row.getText(0));
        fields.add("finished", row.getText(1));
      });
}

} // namespace

llvm::Error printTrial(Database &database, TrialId id,
                       llvm::StringRef replayOptions, Format format,
                       llvm::raw_ostream &os) {
  llvm::Expected<StoredTrial> stored = database.getTrial(id);
  if (!stored)
    return stored.takeError();
  if (format != Format::Table)
    return printRows(database.getConnection().prepare(
                         "SELECT * FROM trials WHERE id = ?1", {id}),
                     format, os, /*areTrials=*/true);

  const TrialRecord &trial = stored->record;
  Fields fields;
  fields.add("trial", llvm::Twine(id));
  fields.add("sweep", stored->sweep ? std::to_string(*stored->sweep)
                                    : "none; a single run");
  fields.add("workload", trial.workload);
  fields.add("target", trial.target);
  fields.add("settings", spellSettings(trial.settings));
  addResult(fields, trial);
  if (llvm::Error error = addOrigin(fields, database, *stored))
    return error;
  fields.add("replay", spellReplay(id, replayOptions));
  fields.print(os);

  for (auto [title, object] : {std::pair{"params", &trial.params},
                               {"counters", &trial.counters},
                               {"metrics", &trial.metrics},
                               {"costs", &trial.costs},
                               {"activity", &trial.activity},
                               {"seconds", &trial.seconds},
                               {"provenance", &trial.provenance}}) {
    if (object->empty())
      continue;
    os << '\n' << title << '\n';
    Fields members;
    members.addAll(*object, "  ");
    members.print(os);
  }
  return llvm::Error::success();
}

} // namespace hilt::db
