"""A sweep by hilt, against the same by Kernel Tuner with a model build for each hardware point."""

import json
import re
import statistics
import sys
from dataclasses import replace
from pathlib import Path

from checkout import read_kernel
from measuring import Bench, execute
from reporting import check_goal, print_table
from spaces import Space

LEAST_SPEEDUP = 15
LEAST_SCALING = 1.7
PEER = Path(__file__).with_name("throughput_peer.py")

SPACE = Space(
    "throughput",
    read_kernel("heat3d"),
    {
        "hw.lanes": [2, 4, 8],
        "hw.spm_kib": [32, 256],
        "hw.fifo_depth": [2, 4, 8, 16],
        "hw.link_bytes": [16, 32],
        "sw.chunks": [1, 2],
    },
    fixed={"hw.mesh": "2x2"},
)


def time_workers(bench: Bench, sweep: Path) -> list[float]:
    """The median seconds with one worker and with two, which take turns."""

    def time(workers: int, repeat: int) -> float:
        database = bench.folder / f"workers-{workers}-{repeat}.db"
        options = ["--no-confirm", f"-j{workers}"]
        return bench.execute("tune", sweep, "--db", database, *options).wall_seconds

    rounds = [[time(workers, repeat) for workers in (1, 2)] for repeat in range(bench.repeats)]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def measure_throughput(bench: Bench) -> None:
    ours = replace(bench, cache=bench.folder / "our-cache")
    sweep = SPACE.write(bench.folder)
    database = bench.folder / "throughput.db"
    cold = ours.execute("tune", sweep, "--db", database, "-j1", "--no-confirm").wall_seconds
    # This sweep reuses every trial, so all that is left is to confirm the winner.
    summary = ours.execute("tune", sweep, "--db", database, "-j1").output
    confirming = float(re.findall(r"Confirmed 1 of 1 winner in ([\d.]+) s", summary)[0])
    query = "SELECT settings, cycles, derived_from FROM trials WHERE sweep = 1"
    trials = json.loads(ours.execute("db", "sql", "--db", database, "--format=json", query).output)
    cycles = {
        tuple(json.loads(trial["settings"])[key] for key in SPACE.values): trial["cycles"]
        for trial in trials
    }
    one, two = time_workers(ours, sweep)

    command = [str(bench.hilt.resolve()), "run", str(sweep.with_suffix(".mlir")), "--exact"]
    command += [f"--set={key}={value}" for key, value in SPACE.fixed.items()]
    cache = bench.folder / "their-cache"
    peer = execute(
        [
            *("env", f"--chdir={bench.folder}", f"XDG_CACHE_HOME={cache}", sys.executable, PEER),
            json.dumps({"command": command, "space": SPACE.values}),
        ]
    )
    theirs = {tuple(point): count for point, count in json.loads(peer.output)}

    derived = sum(trial["derived_from"] is not None for trial in trials)
    builds = len(list(cache.rglob("*.so")))
    print_table(
        f"Throughput: {len(trials)} trials, {derived} of them derived",
        ["", "Seconds", "Ratio"],
        [
            [f"Kernel Tuner, {builds} builds", f"{peer.wall_seconds:.0f}", ""],
            ["hilt, cold cache", f"{cold:.1f}", f"{peer.wall_seconds / cold:.1f}"],
            ["Confirming the winner", f"{confirming:.1f}", ""],
            ["Model cached, one worker", f"{one:.1f}", ""],
            ["Model cached, two workers", f"{two:.1f}", f"{one / two:.2f}"],
        ],
    )
    check_goal(theirs == cycles, "identical cycles at every point")
    check_goal(peer.wall_seconds >= LEAST_SPEEDUP * cold, f"{LEAST_SPEEDUP} times Kernel Tuner")
    check_goal(one >= LEAST_SCALING * two, f"two workers give {LEAST_SCALING} times one")
