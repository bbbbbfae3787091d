"""How many trials a search takes to come near the best point of an exhaustive sweep."""

import json
import math
import statistics
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measuring import Bench, execute
from reporting import check_goal, print_table
from spaces import DEVELOPMENT, HELD_OUT, Space

SEEDS = 30
NEAR = 1.02
# The limit on the area is the one that leaves this share of a grid.
SHARE_WITHIN_LIMIT = 0.6
LEAST_POINTS = 1000
# A search is the same up to its budget, so the larger ones are tried only if need be.
BUDGETS = (25, 100, 400)
PEERS = Path(__file__).with_name("search_peers.py")


@dataclass(frozen=True)
class Replay:
    """An exhaustive sweep. Later sweeps reuse its trials, so they simulate nothing."""

    bench: Bench
    space: Space
    database: Path

    def ask(self, query: str) -> list[dict[str, Any]]:
        answer = self.bench.execute("db", "sql", "--db", self.database, "--format=json", query)
        return list(json.loads(answer.output))

    def tune(self, top: str, *options: str) -> str:
        sweep = self.space.write(self.bench.folder, f"confirm = false\nhistory = false\n{top}")
        return self.bench.execute("tune", sweep, "--db", self.database, *options).output

    def get_latest(self) -> list[dict[str, Any]]:
        """The trials of the latest sweep, in their order."""
        return self.ask("""
            SELECT settings, area, iif(status = 'pass', cycles, NULL) AS cycles FROM trials
            WHERE sweep = (SELECT max(id) FROM sweeps) ORDER BY id""")

    def get_indices(self, trial: dict[str, Any]) -> list[int]:
        settings = json.loads(trial["settings"])
        return [list(values).index(settings[key]) for key, values in self.space.values.items()]


def count_until(hits: Iterable[bool]) -> float:
    return next((count for count, hit in enumerate(hits, 1) if hit), math.inf)


def count_guided(replay: Replay, top: str, aim: float) -> float:
    for budget in BUDGETS:
        replay.tune(top, f"--trials={budget}", "-j1")
        count = count_until((each["cycles"] or math.inf) <= aim for each in replay.get_latest())
        if count <= budget:
            break
    return count


def count_random(replay: Replay, top: str, near: list[dict[str, Any]]) -> float:
    """Random search does not depend on results, so a dry run lists all of it."""
    wanted = [
        {f"{key}={json.dumps(value).strip(chr(34))}" for key, value in settings.items()}
        for settings in (json.loads(trial["settings"]) for trial in near)
    ]
    rows = [
        line.split() for line in replay.tune(top, "--strategy=random", "--dry-run").splitlines()
    ]
    return count_until(set(row[2:]) in wanted for row in rows if row[1:2] == ["reuse"])


def compare_searches(replay: Replay) -> tuple[list[str], bool]:
    replay.tune("")
    grid = replay.get_latest()
    limit = sorted(trial["area"] for trial in grid)[int(SHARE_WITHIN_LIMIT * len(grid))]
    within = [trial for trial in grid if trial["area"] <= limit]
    aim = NEAR * min(trial["cycles"] for trial in within if trial["cycles"])
    near = [trial for trial in within if (trial["cycles"] or math.inf) <= aim]

    tops = [f"limits.area = {limit!r}\nsearch_seed = {seed}" for seed in range(SEEDS)]
    guided = statistics.median(count_guided(replay, top, aim) for top in tops)
    random = statistics.median(count_random(replay, top, near) for top in tops)

    table = replay.bench.folder / "table.json"
    points = [[replay.get_indices(each), each["area"], each["cycles"]] for each in grid]
    table.write_text(json.dumps({"points": points, "limit": limit, "aim": aim, "seeds": SEEDS}))
    peers = json.loads(execute([sys.executable, PEERS, table]).output)
    strategy = min(peers["kernel_tuner"], key=peers["kernel_tuner"].get)
    tuner = peers["kernel_tuner"][strategy]
    print(f"{replay.space.name}, Kernel Tuner: {peers['kernel_tuner']}", file=sys.stderr)

    is_met = len(within) >= LEAST_POINTS and 3 * guided <= random
    row = [
        replay.space.name + (" (held out)" if replay.space in HELD_OUT else ""),
        f"{len(within):,} of {len(grid):,}",
        f"{limit:.1f}",
        f"{len(near)}",
        *(f"{count:g}" for count in (guided, random, peers["tpe"])),
        f"{tuner:g} (`{strategy}`)",
    ]
    return row, is_met and guided < min(peers["tpe"], tuner)


def measure_search(bench: Bench) -> None:
    bench.cache.mkdir(parents=True, exist_ok=True)
    rows, verdicts = zip(
        *(
            compare_searches(Replay(bench, space, bench.cache / f"search-{space.name}.db"))
            for space in DEVELOPMENT + HELD_OUT
        ),
        strict=True,
    )
    print_table(
        f"Search: median distinct trials to within 2% of the best, over {SEEDS} seeds",
        [
            *("Sweep", "Points within the limit", "Limit, mm²", "Points within 2%"),
            *("`guided`", "`random`", "Optuna's TPE", "Kernel Tuner's best"),
        ],
        list(rows),
    )
    check_goal(all(verdicts), "at most a third of random's trials, and fewer than either peer's")
