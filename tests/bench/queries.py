"""How long `hilt db` takes to answer from a million trials."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from checkout import KERNELS
from measuring import Bench
from reporting import check_goal, print_table

TRIALS = 1_000_000
KERNEL = KERNELS / "heat3d.mlir"

# The first three have the goal.
QUERIES = [
    ["best"],
    ["pareto"],
    ["compare"],
    ["best", "--limit", "area=20"],
    ["best", "--chip"],
    ["pareto", "--objective", "cycles,area,energy"],
    ["failures"],
    ["history"],
]

AXES = [
    "hw.fifo_depth",
    "hw.global_latency",
    "hw.lanes",
    "hw.link_bytes",
    "hw.spm_kib",
    "sw.chunks",
    "sw.vector_width",
]


@dataclass(frozen=True)
class Shape:
    title: str
    sweeps: int
    workloads: int
    # How many different counts of cycles the points have.
    levels: int


SHAPES = [
    Shape("1,000 nights of 4 x 250", sweeps=1000, workloads=4, levels=100_000),
    Shape("2 nights of 500,000", sweeps=2, workloads=1, levels=100_000),
    Shape("The same, 3 counts of cycles", sweeps=2, workloads=1, levels=3),
]


def make_columns(shape: Shape) -> dict[str, str]:
    """SQL for what differs from a real trial, by night, workload and point. Larger is faster."""
    digits = (f"'{axis}', 2 << (point / {7**place} % 7)" for place, axis in enumerate(AXES))
    size = "(point * 7919 % 100003 / 100003.0)"
    noise = "(point * 104729 % 99991 / 99991.0)"
    fails = "point % 1000 = 7"
    return {
        "sweep": "night",
        "key": "lower(hex(randomblob(32)))",
        "workload": "'workload' || kernel",
        "settings": f"json_object({', '.join(digits)})",
        "hardware": f"printf('%064x', point % {7**5})",
        "status": f"iif({fails}, 'deadlock', 'pass')",
        "message": f"iif({fails}, 'nothing can move', '')",
        "cycles": f"100000 + CAST({shape.levels} * (0.9 - 0.9 * {size} + 0.1 * {noise}) AS INT)",
        "area": f"10 + 30 * {size}",
        "energy": "1 + point * 1299709 % 100019 / 100019.0",
        "run_key": "lower(hex(randomblob(32)))",
        "fifo_key": "lower(hex(randomblob(32)))",
    }


def fill(path: Path, shape: Shape) -> None:
    """Replaces the one trial of the database by copies. Indexes grow row by row, as in a sweep."""
    points = TRIALS // shape.sweeps // shape.workloads
    with closing(sqlite3.connect(path)) as database:
        names = [row[1] for row in database.execute("PRAGMA table_info(trial)") if row[1] != "id"]
        columns = make_columns(shape)
        database.executescript(f"""
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            PRAGMA cache_size = -2000000;
            CREATE TEMP TABLE model AS SELECT * FROM trial;
            CREATE TEMP TABLE numbers (n INTEGER PRIMARY KEY);
            WITH RECURSIVE up (n) AS (
              SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < {TRIALS - 1})
            INSERT INTO numbers SELECT n FROM up;
            DELETE FROM trial;

            INSERT INTO sweep (id, name, file, definition, fingerprint, strategy, after_trial,
                               started_at, finished_at)
            SELECT n + 1, 'nightly', '', '', '', 'random', 0, night, night
            FROM (SELECT n, strftime('%Y-%m-%dT%H:%M:%fZ', '2020-01-01', n || ' days') AS night
                  FROM numbers WHERE n < {shape.sweeps});

            INSERT INTO trial ({", ".join(names)})
            SELECT {", ".join(columns.get(name, name) for name in names)}
            FROM (SELECT 1 + n / {points * shape.workloads} AS night,
                         n / {points} % {shape.workloads} AS kernel,
                         n * 7907 % {points} AS point
                  FROM numbers) CROSS JOIN model;
            PRAGMA journal_mode = WAL;
        """)


def measure_queries(bench: Bench) -> None:
    rows = []
    slowest = 0.0
    for shape in SHAPES:
        path = bench.folder / "queries.db"
        bench.execute("run", KERNEL, "--db", path)
        fill(path, shape)
        seconds = bench.time_in_turn([[bench.hilt, "db", *each, "--db", path] for each in QUERIES])
        slowest = max(slowest, *seconds[:3])
        size = f"{path.stat().st_size / 2**30:.1f}"
        rows.append([shape.title, size, *(f"{each:.2f}" for each in seconds)])
        path.unlink()

    header = ["Trials", "GiB", *(f"`{' '.join(each)}`" for each in QUERIES)]
    columns = [list(column) for column in zip(header, *rows, strict=True)]
    print_table("Seconds to answer from a million trials", columns[0], columns[1:])
    check_goal(slowest <= 1, "`best`, `pareto` and `compare` each answer within a second")
