#include "db/Trial.h"

namespace hilt::db {
namespace {

namespace json = llvm::json;
using Clock = std::chrono::system_clock;

constexpr llvm::StringLiteral InsertTrial = R"sql(
  INSERT INTO trial (sweep, key, workload, target, settings, params, hardware,
    status, message, cycles, bound_cycles, counters, metrics, data_sets,
    bottleneck, activity, area, energy, costs, seconds, model_built, provenance,
    reused_from, derived_from, derivation, confirmation, run_key, fifo_key,
    fifo_sizes, started_at, finished_at)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
    ?, ?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO NOTHING)sql";

constexpr llvm::StringLiteral SelectTrials = R"sql(
  SELECT trial.id, sweep, key, workload, target, settings, params, hardware,
    status, message, cycles, bound_cycles, counters, metrics, data_sets,
    bottleneck, activity, area, energy, costs, seconds, model_built,
    kernel_hash, inputs_hash, details, reused_from, derived_from, derivation,
    confirmation, run_key, fifo_key, fifo_sizes
  FROM trial CROSS JOIN provenance ON provenance.id = trial.provenance )sql";

Value unlessEmpty(const std::string &text) {
  return text.empty() ? Value() : text;
}

Value unlessEmpty(const json::Object &object) {
  return object.empty() ? Value() : toText(object);
}

/// Each leaves `out` as it is if the value is NULL.
template <typename T>
void read(const Value &value, T &out) {
  if (const T *held = std::get_if<T>(&value))
    out = *held;
}

template <typename T>
void read(const Value &value, std::optional<T> &out) {
  if (const T *held = std::get_if<T>(&value))
    out = *held;
}

void read(const Value &value, bool &out) {
  const auto *number = std::get_if<int64_t>(&value);
  out = number && *number != 0;
}

void read(const Value &value, Status &out) { out = toStatus(value); }

json::Value parse(const Value &value) {
  const auto *text = std::get_if<std::string>(&value);
  return llvm::expectedToOptional(json::parse(text ? *text : "null"))
      .value_or(nullptr);
}

void read(const Value &value, json::Object &out) {
  json::Value parsed = parse(value);
  if (json::Object *object = parsed.getAsObject())
    out = std::move(*object);
}

void read(const Value &value, std::vector<int64_t> &out) {
  json::Path::Root root;
  json::fromJSON(parse(value), out, root);
}

template <typename... Fields>
void readRow(llvm::ArrayRef<Value> row, Fields &...fields) {
  (read(row.consume_front(), fields), ...);
}

StoredTrial toTrial(llvm::ArrayRef<Value> row) {
  StoredTrial stored;
  TrialRecord &trial = stored.record;
  readRow(row, stored.id, stored.sweep, stored.key, trial.workload,
          trial.target, trial.settings, trial.params, trial.hardware,
          trial.status, trial.message, trial.cycles, trial.boundCycles,
          trial.counters, trial.metrics, trial.dataSets, trial.bottleneck,
          trial.activity, trial.area, trial.energy, trial.costs, trial.seconds,
          trial.modelBuilt, trial.kernelHash, trial.inputsHash,
          trial.provenance, trial.reusedFrom, trial.derivedFrom,
          trial.derivation, trial.confirmation, trial.runKey, trial.fifoKey,
          trial.fifoSizes);
  return stored;
}

} // namespace

Score TrialRecord::getScore() const {
  Score score;
  auto set = [&](Objective objective, std::optional<double> value) {
    if (value && status == Status::Pass)
      score[objective] = *value;
  };
  set(Objective::Cycles, cycles);
  set(Objective::Area, area);
  set(Objective::Energy, energy);
  set(Objective::Error, metrics.getNumber("relative_rms_error"));
  return score;
}

llvm::Error visitTrials(Connection &connection, llvm::StringRef clauses,
                        llvm::ArrayRef<Value> arguments,
                        llvm::function_ref<void(StoredTrial)> visit) {
  return connection.forEachRow(
      (SelectTrials + clauses).str(), arguments,
      [&](const Statement &row) { visit(toTrial(row.getRow())); });
}

llvm::Error insertTrial(Connection &connection, std::optional<SweepId> sweep,
                        const std::string &key, const TrialRecord &trial) {
  auto provenance = connection.queryInteger(
      InsertProvenance,
      {trial.kernelHash, trial.inputsHash, toText(trial.provenance)});
  if (!provenance)
    return provenance.takeError();
  const std::string fifoSizes = toText(json::Array(trial.fifoSizes));
  return connection.execute(InsertTrial,
                            {orNull(sweep),
                             unlessEmpty(key),
                             trial.workload,
                             trial.target,
                             toText(trial.settings),
                             toText(trial.params),
                             unlessEmpty(trial.hardware),
                             toString(trial.status).str(),
                             trial.message,
                             orNull(trial.cycles),
                             orNull(trial.boundCycles),
                             toText(trial.counters),
                             toText(trial.metrics),
                             trial.dataSets,
                             unlessEmpty(trial.bottleneck),
                             toText(trial.activity),
                             orNull(trial.area),
                             orNull(trial.energy),
                             toText(trial.costs),
                             trial.reusedFrom ? Value() : toText(trial.seconds),
                             int64_t{trial.modelBuilt},
                             orNull(*provenance),
                             orNull(trial.reusedFrom),
                             orNull(trial.derivedFrom),
                             unlessEmpty(trial.derivation),
                             unlessEmpty(trial.confirmation),
                             unlessEmpty(trial.runKey),
                             unlessEmpty(trial.fifoKey),
                             trial.fifoKey.empty() ? Value() : fifoSizes,
                             toText(trial.startedAt),
                             toText(Clock::now())});
}

std::string toText(Clock::time_point time) {
  auto day = std::chrono::floor<std::chrono::days>(time);
  std::chrono::year_month_day date(day);
  std::chrono::hh_mm_ss clock(
      std::chrono::floor<std::chrono::milliseconds>(time - day));
  return llvm::formatv("{0}-{1,0+2}-{2,0+2}T{3,0+2}:{4,0+2}:{5,0+2}.{6,0+3}Z",
                       int{date.year()}, unsigned{date.month()},
                       unsigned{date.day()}, clock.hours().count(),
                       clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count());
}

std::string toText(const json::Object &object) {
  return llvm::formatv("{0}", json::Value(json::Object(object)));
}

std::string toText(json::Array array) {
  return llvm::formatv("{0}", json::Value(std::move(array)));
}

Status toStatus(const Value &value) {
  const auto *text = std::get_if<std::string>(&value);
  return parseStatus(text ? *text : "").value_or(Status::Error);
}

} // namespace hilt::db
