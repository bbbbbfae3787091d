"""Replays Optuna and Kernel Tuner on the table that search.py writes, and prints their medians.

Both see a parameter as the index of its value, and know the limit on the area. A point beyond
it, or one that they have tried before, costs them nothing. A search that is cut off counts the
trials that it had by then, so their figures can only be too low.
"""

import contextlib
import json
import random
import statistics
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy as np
import optuna

Point = tuple[int, ...]

MOST_TRIALS = 300
MOST_SUGGESTIONS = 500
# A strategy that has converged starts again elsewhere.
MOST_STARTS = 30
STRATEGIES = [
    *("basinhopping", "bayes_opt", "diff_evo", "dual_annealing", "firefly_algorithm"),
    *("genetic_algorithm", "greedy_ils", "greedy_mls", "minimize", "mls", "ordered_greedy_mls"),
    *("pso", "random_sample", "simulated_annealing", "adaptive_tabu_greywolf", "hybrid_vndx"),
]


class Done(BaseException):
    """Ends a search from within, past any handler of its own."""


class Table:
    def __init__(self, path: Path) -> None:
        table = json.loads(path.read_text())
        self.seeds: int = table["seeds"]
        self.limit: float = table["limit"]
        self.aim: float = table["aim"]
        self.areas = {tuple(point): area for point, area, _ in table["points"]}
        self.penalty = 2 * max(cycles or 0 for _, _, cycles in table["points"])
        self.cycles = {tuple(point): cycles or self.penalty for point, _, cycles in table["points"]}
        self.sizes = {f"p{i}": index + 1 for i, index in enumerate(max(self.areas))}
        self.tried: set[Point] = set()

    def evaluate(self, values: Mapping[str, int]) -> float:
        point = tuple(int(values[name]) for name in self.sizes)
        if self.areas[point] > self.limit:
            return float(self.penalty * self.areas[point] / self.limit)
        self.tried.add(point)
        if self.cycles[point] <= self.aim or len(self.tried) == MOST_TRIALS:
            raise Done
        return float(self.cycles[point])

    def count_trials(self, search: Callable[[int], None]) -> float:
        counts = []
        for seed in range(self.seeds):
            self.tried = set()
            with contextlib.suppress(Done):
                search(seed)
            counts.append(len(self.tried))
        return statistics.median(counts)


def count_tpe(table: Table) -> float:
    def search(seed: int) -> None:
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        for _ in range(MOST_SUGGESTIONS):
            trial = study.ask()
            values = {name: trial.suggest_int(name, 0, n - 1) for name, n in table.sizes.items()}
            study.tell(trial, table.evaluate(values))

    return table.count_trials(search)


def write_cache(table: Table, path: Path) -> dict[str, list[int]]:
    """What Kernel Tuner's simulation mode replays. Returns the parameters."""
    parameters = {name: list(range(size)) for name, size in table.sizes.items()}
    overheads = dict.fromkeys(("compile_time", "verification_time", "benchmark_time"), 0)
    entries = {
        ",".join(map(str, point)): dict(zip(parameters, point, strict=True), time=time, **overheads)
        for point, time in table.cycles.items()
        if table.areas[point] <= table.limit
    }
    header = {"device_name": "hilt", "kernel_name": "trial", "problem_size": 1, "objective": "time"}
    keys = {"tune_params_keys": list(parameters), "tune_params": parameters}
    path.write_text(json.dumps({**header, **keys, "cache": entries}, indent=""))
    return parameters


def count_kernel_tuner(table: Table, cache: Path, strategy: str) -> float:
    parameters = write_cache(table, cache)

    def is_within(values: Mapping[str, Any]) -> bool:
        return bool(table.areas[tuple(values[name] for name in parameters)] <= table.limit)

    def search(seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)
        for _ in range(MOST_STARTS):
            kernel_tuner.tune_kernel(
                *("trial", "void trial() {}", 1, [], parameters),
                lang="C",
                restrictions=is_within,
                metrics={"counted": table.evaluate},
                strategy=strategy,
                strategy_options={"max_fevals": MOST_TRIALS},
                cache=cache,
                simulation_mode=True,
                quiet=True,
            )

    return table.count_trials(search)


def main() -> None:
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    table = Table(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        cache = Path(folder) / "cache.json"
        tuner = {name: count_kernel_tuner(table, cache, name) for name in STRATEGIES}
    print(json.dumps({"tpe": count_tpe(table), "kernel_tuner": tuner}))


if __name__ == "__main__":
    main()
