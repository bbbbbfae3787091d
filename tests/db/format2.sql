-- A database of format 2, which added metrics. Every later release must open it, so never edit
-- this file: a new format gets a file of its own.
PRAGMA application_id = 1751739508;
PRAGMA user_version = 2;
PRAGMA journal_mode = WAL;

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
, metrics TEXT NOT NULL DEFAULT '{}', data_sets INTEGER NOT NULL DEFAULT 1);

CREATE UNIQUE INDEX trial_by_key ON trial (key, sweep, workload);
CREATE INDEX trial_by_sweep ON trial (sweep, status, model_built, reused_from);
CREATE INDEX trial_by_cycles ON trial (workload, sweep, status, cycles);

CREATE VIEW trials AS
SELECT id, sweep, workload, params, status, cycles, target, bound_cycles,
       settings, counters, seconds, message, model_built, reused_from, key,
       (SELECT details FROM provenance WHERE provenance.id = trial.provenance)
         AS provenance,
       started_at, finished_at, metrics, data_sets
FROM trial;

CREATE VIEW sweeps AS
SELECT id, name, file, strategy, started_at, finished_at, uid, definition
FROM sweep;

INSERT INTO sweep VALUES
  (1, 'u1', 'adcs', '/sweeps/adcs.toml', '', 'f1', 'grid', 0,
   '2026-02-01T02:00:00.000Z', '2026-02-01T02:00:09.000Z');

INSERT INTO provenance VALUES
  (1, 'k1', 'i1', '{"inputs_hash":"i1","kernel_hash":"k1","quantize":"int8"}');

INSERT INTO trial VALUES
  (1, 1, 'key1', 'digits', 'pim', 'pass', 900, 400, 1, NULL, 1,
   '2026-02-01T02:00:00.000Z', '2026-02-01T02:00:08.000Z', '{"hw.adc_bits":4}',
   '{"hw.adc_bits":4,"hw.mesh":"4x4"}', '{"crossbar_macs":1600}', '{"simulate":0.5}', '',
   '{"adc_clipped":true,"max_abs_error":7,"quantized":true,"relative_rms_error":0.5,"top1_agreement":0.25}', 4),
  (2, 1, 'key2', 'digits', 'pim', 'pass', 900, 400, 1, NULL, 0,
   '2026-02-01T02:00:08.000Z', '2026-02-01T02:00:09.000Z', '{"hw.adc_bits":9}',
   '{"hw.adc_bits":9,"hw.mesh":"4x4"}', '{"crossbar_macs":1600}', '{"simulate":0.5}', '',
   '{"adc_clipped":false,"max_abs_error":0.25,"quantized":true,"relative_rms_error":0.01,"top1_agreement":1}', 4);
