#include "db/Schema.h"

#include "compiler/Support/Status.h"

#include <array>

namespace hilt::db {
namespace {

/// "hilt" in ASCII.
constexpr int64_t ApplicationId = 0x68696c74;

/// The tables are private; users rely on the views, which docs/database.md
/// describes.
constexpr llvm::StringLiteral Version1 = R"sql(
CREATE TABLE sweep (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Names the sweep in any copy of the database.
  uid         TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))),
  name        TEXT NOT NULL,
  file        TEXT NOT NULL,
  definition  TEXT NOT NULL,
  -- Equal for two sweeps that would run the same trials.
  fingerprint TEXT NOT NULL,
  strategy    TEXT NOT NULL,
  -- The highest id of a trial when it started, to tell which runs are later.
  after_trial INTEGER NOT NULL,
  started_at  TEXT NOT NULL,
  finished_at TEXT
);

-- Many trials share one row.
CREATE TABLE provenance (
  id          INTEGER PRIMARY KEY,
  kernel_hash TEXT NOT NULL,
  inputs_hash TEXT NOT NULL,
  details     TEXT NOT NULL,
  UNIQUE (kernel_hash, inputs_hash, details)
);

CREATE TABLE trial (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Both are NULL for a single run.
  sweep        INTEGER REFERENCES sweep,
  key          TEXT,
  workload     TEXT NOT NULL,
  target       TEXT NOT NULL,
  status       TEXT NOT NULL,
  cycles       INTEGER,
  bound_cycles INTEGER,
  provenance   INTEGER NOT NULL REFERENCES provenance,
  reused_from  INTEGER REFERENCES trial,
  model_built  INTEGER NOT NULL,
  started_at   TEXT NOT NULL,
  finished_at  TEXT NOT NULL,
  settings     TEXT NOT NULL,
  params       TEXT NOT NULL,
  counters     TEXT NOT NULL,
  seconds      TEXT,
  message      TEXT NOT NULL
);

CREATE UNIQUE INDEX trial_by_key ON trial (key, sweep, workload);
CREATE INDEX trial_by_sweep ON trial (sweep, status, model_built, reused_from);
CREATE INDEX trial_by_cycles ON trial (workload, sweep, status, cycles);

CREATE VIEW trials AS
SELECT id, sweep, workload, params, status, cycles, target, bound_cycles,
       settings, counters, seconds, message, model_built, reused_from, key,
       (SELECT details FROM provenance WHERE provenance.id = trial.provenance)
         AS provenance,
       started_at, finished_at
FROM trial;

CREATE VIEW sweeps AS
SELECT id, name, file, strategy, started_at, finished_at, uid, definition
FROM sweep;
)sql";

constexpr llvm::StringLiteral Version2 = R"sql(
ALTER TABLE trial ADD COLUMN metrics TEXT NOT NULL DEFAULT '{}';
ALTER TABLE trial ADD COLUMN data_sets INTEGER NOT NULL DEFAULT 1;

DROP VIEW trials;
CREATE VIEW trials AS
SELECT id, sweep, workload, params, status, cycles, target, bound_cycles,
       settings, counters, seconds, message, model_built, reused_from, key,
       (SELECT details FROM provenance WHERE provenance.id = trial.provenance)
         AS provenance,
       started_at, finished_at, metrics, data_sets
FROM trial;
)sql";

constexpr llvm::StringLiteral Version3 = R"sql(
ALTER TABLE sweep ADD COLUMN goals TEXT NOT NULL DEFAULT '{}';

-- The files behind an `rtl_hash`: a JSON object of their names and hashes.
CREATE TABLE rtl (
  hash  TEXT PRIMARY KEY,
  files TEXT NOT NULL
);

ALTER TABLE trial ADD COLUMN area REAL;
ALTER TABLE trial ADD COLUMN energy REAL;
ALTER TABLE trial ADD COLUMN costs TEXT NOT NULL DEFAULT '{}';
ALTER TABLE trial ADD COLUMN bottleneck TEXT;
ALTER TABLE trial ADD COLUMN activity TEXT NOT NULL DEFAULT '{}';
-- Equal for trials on the same target with the same hardware parameters.
ALTER TABLE trial ADD COLUMN hardware TEXT;
ALTER TABLE trial ADD COLUMN derived_from INTEGER REFERENCES trial;
ALTER TABLE trial ADD COLUMN derivation TEXT;
ALTER TABLE trial ADD COLUMN confirmation TEXT;

-- What a trial that was simulated stands for; see harness/results/RunKey.h.
ALTER TABLE trial ADD COLUMN run_key TEXT;
ALTER TABLE trial ADD COLUMN fifo_key TEXT;
ALTER TABLE trial ADD COLUMN fifo_sizes TEXT;
CREATE INDEX trial_by_run ON trial (run_key) WHERE run_key IS NOT NULL;
CREATE INDEX trial_by_fifos ON trial (fifo_key) WHERE fifo_key IS NOT NULL;

-- A row of `trial` takes kilobytes, so whatever reads a whole sweep must find
-- all that it needs in an index. Winners.cpp repeats these expressions.
CREATE INDEX trial_by_score ON trial (
  workload, sweep, cycles, area, energy,
  CAST(iif(json_valid(metrics), metrics ->> 'relative_rms_error', NULL) AS REAL),
  CAST(iif(json_valid(metrics), metrics ->> 'adc_clipped', NULL) AS INTEGER),
  hardware, provenance, CAST(iif(sweep IS NULL, finished_at, NULL) AS TEXT),
  status)
WHERE status = 'pass';
CREATE INDEX trial_by_point
  ON trial (sweep, workload, target, settings, status, cycles);
CREATE INDEX run_by_time ON trial (workload, finished_at) WHERE sweep IS NULL;
CREATE INDEX trial_by_refutation ON trial (hardware)
  WHERE confirmation IS NOT NULL AND status != 'pass';
CREATE INDEX sweep_by_time ON sweep (started_at);
-- Without these, the foreign keys read every trial when an error is replaced.
CREATE INDEX trial_by_original ON trial (reused_from)
  WHERE reused_from IS NOT NULL;
CREATE INDEX trial_by_twin ON trial (derived_from)
  WHERE derived_from IS NOT NULL;

DROP VIEW trials;
CREATE VIEW trials AS
SELECT id, sweep, workload, params, status, cycles, target, bound_cycles,
       settings, counters, seconds, message, model_built, reused_from, key,
       (SELECT details FROM provenance WHERE provenance.id = trial.provenance)
         AS provenance,
       started_at, finished_at, metrics, data_sets, area, energy,
       metrics ->> 'relative_rms_error' AS error, costs, bottleneck, activity,
       hardware, derived_from, derivation,
       confirmation ->> 'confirmed' AS confirmed, confirmation
FROM trial;

DROP VIEW sweeps;
CREATE VIEW sweeps AS
SELECT id, name, file, strategy, started_at, finished_at, uid, definition, goals
FROM sweep;
)sql";

/// Entry n turns format n into format n + 1. Users' databases depend on these:
/// never edit one, but append another that only adds.
constexpr std::array Migrations{Version1, Version2, Version3};

} // namespace

int64_t getLatestVersion() { return Migrations.size(); }

llvm::Expected<int64_t> readVersion(Connection &connection) {
  // One statement, so that all three are from one moment.
  llvm::Expected<Connection::Rows> rows = connection.query(R"sql(
    SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
    FROM pragma_application_id, pragma_user_version)sql");
  if (!rows)
    return rows.takeError();
  int64_t application = std::get<int64_t>(rows->front()[0]);
  int64_t version = std::get<int64_t>(rows->front()[1]);
  int64_t numObjects = std::get<int64_t>(rows->front()[2]);

  if (application == 0 && version == 0 && numObjects == 0)
    return 0;
  if (application != ApplicationId || version < 1)
    return fail(Status::Invalid, "{0}: an SQLite database, but not hilt's",
                connection.getPath());
  if (version > getLatestVersion())
    return fail(Status::Invalid,
                "{0}: written by a newer hilt in format {1}; this one reads up "
                "to format {2}",
                connection.getPath(), version, getLatestVersion());
  return version;
}

llvm::Error migrate(Connection &connection) {
  return connection.transact([&]() -> llvm::Error {
    // Read under the lock: another process may have just migrated.
    llvm::Expected<int64_t> version = readVersion(connection);
    if (!version || *version == getLatestVersion())
      return version.takeError();
    for (llvm::StringRef script : llvm::drop_begin(Migrations, *version))
      if (llvm::Error error = connection.executeScript(script.str()))
        return error;
    return connection.executeScript(
        llvm::formatv("PRAGMA application_id = {0}; PRAGMA user_version = {1}",
                      ApplicationId, getLatestVersion()));
  });
}

} // namespace hilt::db
