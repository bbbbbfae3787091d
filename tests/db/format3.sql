-- A database of format 3, which added costs, goals, twins and confirmations. Every later release
-- must open it, so never edit this file: a new format gets a file of its own.
PRAGMA application_id = 1751739508;
PRAGMA user_version = 3;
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

INSERT INTO sweep VALUES
  (1, 'u3', 'lanes', '/sweeps/lanes.toml', '', 'f1', 'grid', 0,
   '2026-03-01T02:00:00.000Z', '2026-03-01T02:00:30.000Z',
   '{"chip":null,"weights":{},"workloads":{"heat3d":{"limits":{"area":12.5},"objectives":["cycles"]}}}');

INSERT INTO rtl VALUES ('r1', '{"tile/tile.sv":"t1"}');

INSERT INTO provenance VALUES
  (1, 'k1', 'i1', '{"inputs_hash":"i1","kernel_hash":"k1","rtl_hash":"r1"}');

INSERT INTO trial (id, sweep, key, workload, target, status, cycles, bound_cycles, provenance,
  model_built, started_at, finished_at, settings, params, counters, seconds, message, metrics,
  area, energy, costs, bottleneck, activity, hardware, derived_from, derivation, confirmation,
  run_key, fifo_key, fifo_sizes)
VALUES
  (1, 1, 'key1', 'heat3d', 'stencil', 'pass', 900, 400, 1, 1,
   '2026-03-01T02:00:00.000Z', '2026-03-01T02:00:08.000Z', '{"hw.fifo_depth":4,"hw.lanes":2}',
   '{"hw.fifo_depth":4,"hw.lanes":2}', '{"vector_fp_ops":1600}', '{"simulate":0.5}', '',
   '{"relative_rms_error":0.25}', 10.5, 0.75, '{}', 'lanes', '{}', 'h1', NULL, NULL,
   '{"confirmed":true,"message":"","model":"flat","seconds":20,"stall_seed":1}',
   'run1', 'fifo1', '[4]'),
  (2, 1, 'key2', 'heat3d', 'stencil', 'pass', 900, 400, 1, 0,
   '2026-03-01T02:00:08.000Z', '2026-03-01T02:00:09.000Z', '{"hw.fifo_depth":8,"hw.lanes":2}',
   '{"hw.fifo_depth":8,"hw.lanes":2}', '{"vector_fp_ops":1600}', '{"simulate":0}', '',
   '{"relative_rms_error":0.25}', 11, 0.875, '{}', 'lanes', '{}', 'h2', 1,
   'its FIFOs never refused a push', NULL, NULL, NULL, NULL),
  (3, 1, 'key3', 'heat3d', 'stencil', 'pass', 500, 200, 1, 0,
   '2026-03-01T02:00:09.000Z', '2026-03-01T02:00:10.000Z', '{"hw.fifo_depth":4,"hw.lanes":4}',
   '{"hw.fifo_depth":4,"hw.lanes":4}', '{"vector_fp_ops":1600}', '{"simulate":0.5}', '',
   '{"relative_rms_error":0.25}', 14, 0.5, '{}', 'lanes', '{}', 'h3', NULL, NULL, NULL,
   'run3', NULL, NULL);
