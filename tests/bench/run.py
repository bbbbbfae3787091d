"""Runs hilt's benchmarks, which docs/benchmarks.md describes. Times need an idle machine."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from agreement import measure_agreement
from area import measure_area
from checkout import ROOT
from compile_time import measure_against_xdsl, measure_growth
from cycles import STENCILS, measure_efficiency, measure_scaling, measure_tiling
from faults import measure_mutants
from layers import measure_layers, measure_networks
from measuring import Bench
from queries import measure_queries
from report import measure_report
from reporting import MissedGoalError
from search import measure_search
from sparse import measure_sparse
from speed import measure_meshes, measure_profiles, measure_speed
from streaming import measure_streams
from throughput import measure_throughput

HILT = ROOT / "build" / "bin" / "hilt"

# `speed` comes first, since it times the building of the models that the others use.
SUITES = {
    "speed": measure_speed,
    "meshes": measure_meshes,
    "profiles": measure_profiles,
    "efficiency": measure_efficiency,
    "scaling": measure_scaling,
    "tiling": measure_tiling,
    "layers": measure_layers,
    "networks": measure_networks,
    "streams": measure_streams,
    "sparse": measure_sparse,
    "growth": measure_growth,
    "xdsl": measure_against_xdsl,
    "agreement": measure_agreement,
    "mutants": measure_mutants,
    "throughput": measure_throughput,
    "search": measure_search,
    "queries": measure_queries,
    "report": measure_report,
    "area": measure_area,
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; by default all")
    add("--only", choices=SUITES, metavar="SUITE", help="the same as naming it")
    add("--list", action="store_true", help="print the suites that would run")
    add("--repeats", type=positive, default=5, help="runs behind each median")
    add("--steps", type=positive, default=10, help="steps of the shorter of two subtracted runs")
    add("--depth", type=positive, default=64, help="points along a stencil's last axis")
    add("--stencil", choices=STENCILS, help="the only one for efficiency, scaling and tiling")
    add("--kernel", type=Path, help="the file that the xdsl suite compiles")
    add("--model", type=Path, action="append", default=[], help="an ONNX case for `networks`")
    add("--matrix", type=Path, action="append", default=[], help="a .mtx file for `sparse`")
    add("--mutants", type=positive, default=64, help="faults that `mutants` makes")
    add("--seed", type=int, default=0, help="of those faults, and of `agreement`'s points")
    add("--yosys", default="yosys", help="the program that `area` synthesises with")
    add("--recorded", action="store_true", help="`area` takes Yosys's figures from its last refit")
    add("--refit", action="store_true", help="`area` records its figures and updates the targets")
    add("--cache", type=Path, help="reuse this XDG_CACHE_HOME, not an empty one")
    add("--hilt", type=Path, default=HILT, help="the program to measure")
    options = parser.parse_intermixed_args()

    named = {*options.suites, options.only} - {None}
    if unknown := named - SUITES.keys():
        parser.error(f"no suite is named {min(unknown)}; choose from {', '.join(SUITES)}")
    if options.kernel and not options.kernel.is_file():
        parser.error(f"no such file: {options.kernel}")
    options.suites = [suite for suite in SUITES if suite in named or not named]
    return options


def main() -> int:
    options = parse_options()
    if options.list:
        print(*options.suites, sep="\n")
        return 0

    status = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cache = (options.cache or folder).resolve()
        os.environ["XDG_CACHE_HOME"] = str(cache)
        bench = Bench(
            hilt=options.hilt,
            folder=folder,
            repeats=options.repeats,
            steps=options.steps,
            depth=options.depth,
            stencil=options.stencil,
            kernel=options.kernel,
            models=options.model,
            matrices=options.matrix,
            mutants=options.mutants,
            seed=options.seed,
            cache=cache,
            yosys=None if options.recorded else options.yosys,
            refit=options.refit,
        )
        for suite in options.suites:
            try:
                SUITES[suite](bench)
            except MissedGoalError as goal:
                print(f"\nMissed: {goal}.")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
