"""random_stencils.py FOLDER FIRST_SEED COUNT: random stencils on random hardware.

Each must agree with the host reference, and do its arithmetic on the vector units. The kernel of
a seed stays in the folder, and a failure prints the command that repeats it.
"""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random

Point = list[int]


@dataclass(frozen=True)
class Grid:
    """The fields of a kernel: a domain with room around it for the taps."""

    lower: Point
    upper: Point
    below: Point
    above: Point
    element: str


def choose_grid(rng: Random) -> Grid:
    rank = rng.choice([1, 2, 2, 3, 3])
    lower = [rng.randint(-5, 5) for _ in range(rank)]
    longest = {1: 90, 2: 22, 3: 11}[rank]
    return Grid(
        lower=lower,
        upper=[first + rng.randint(1, longest) for first in lower],
        below=[rng.choice([0, 1, 1, 2, 3, 5]) for _ in lower],
        above=[rng.choice([0, 1, 1, 2, 3, 5]) for _ in lower],
        element=rng.choice(["f32", "f64"]),
    )


def write_types(rng: Random, grid: Grid) -> list[str]:
    """Fields may be wider than their taps need."""
    axes = "".join(
        f"[{lower - below - rng.randint(0, 1)},{upper + above + rng.randint(0, 1)}]x"
        for lower, upper, below, above in zip(
            grid.lower, grid.upper, grid.below, grid.above, strict=True
        )
    )
    return [
        f"!field = !stencil.field<{axes}{grid.element}>",
        f"!temp = !stencil.temp<{'?x' * len(grid.lower)}{grid.element}>",
    ]


def choose_offset(rng: Random, grid: Grid, axes_per_tap: int) -> Point:
    offset = [0] * len(grid.lower)
    for axis in rng.choices(range(len(offset)), k=axes_per_tap):
        offset[axis] = rng.randint(-grid.below[axis], grid.above[axis])
    return offset


def write_body(rng: Random, grid: Grid, num_inputs: int) -> list[str]:
    """Weighted taps, joined by sums or, in a body that is not linear, by other ops too."""
    joins = ["addf", "subf", *rng.choice([[], [], ["maximumf", "minimumf", "mulf"]])]
    axes_per_tap = rng.choice([1, 1, 1, 2])
    lines = []
    result = "%k"
    for n in range(rng.randint(1, 9)):
        offset = choose_offset(rng, grid, axes_per_tap)
        weight = rng.choice(["%k", f"%w{n}", f"%w{n}"])
        lines += [
            f"%w{n} = arith.constant {rng.uniform(0.1, 0.9):.3f} : {grid.element}",
            f"%tap{n} = stencil.access %u{rng.randrange(num_inputs)}{offset} : !temp",
            f"%term{n} = arith.mulf %tap{n}, {weight} : {grid.element}",
            f"%sum{n} = arith.{rng.choice(joins)} {result}, %term{n} : {grid.element}",
        ]
        result = f"%sum{n}"
    return [*lines, f"stencil.return {result} : {grid.element}"]


def write_apply(rng: Random, grid: Grid, name: str, inputs: list[str], output: str) -> list[str]:
    """Stores to the domain, or to a part of it."""
    lower, upper = list(grid.lower), list(grid.upper)
    if rng.random() < 0.3:
        axis = rng.randrange(len(lower))
        lower[axis], upper[axis] = sorted(rng.sample(range(lower[axis], upper[axis] + 1), 2))
    arguments = "".join(f"%u{n} = %{name}{n} : !temp, " for n in range(len(inputs)))
    return [
        *(f"%{name}{n} = stencil.load {field} : !field -> !temp" for n, field in enumerate(inputs)),
        f"%{name} = stencil.apply({arguments}%k = %scalar : {grid.element}) -> (!temp) {{",
        *write_body(rng, grid, len(inputs)),
        "}",
        f"stencil.store %{name} to {output}(<{lower}, {upper}>) : !temp to !field",
    ]


def write_kernel(rng: Random, steps: int) -> str:
    """A loop that rotates two or three fields, and reads one more that stays in its place."""
    grid = choose_grid(rng)
    rotating = [f"%now{n}" for n in range(rng.randint(2, 3))]
    fields = ", ".join(["!field"] * len(rotating))
    arguments = "".join(f"%field{n}: !field, " for n in range(len(rotating)))
    initial = ", ".join(f"{name} = %field{n}" for n, name in enumerate(rotating))
    lines = [
        *write_types(rng, grid),
        f"func.func @random({arguments}%fixed: !field, %scalar: {grid.element}) {{",
        "%c0 = arith.constant 0 : index",
        "%c1 = arith.constant 1 : index",
        f"%steps = arith.constant {steps} : index",
        f"%last:{len(rotating)} = scf.for %step = %c0 to %steps step %c1",
        f"iter_args({initial}) -> ({fields}) {{",
    ]
    inputs = rotating[:-1] + rng.choice([[], [], ["%fixed"], [rotating[-1]]])
    lines += write_apply(rng, grid, "first", inputs, rotating[-1])
    if rng.random() < 0.25:
        lines += write_apply(rng, grid, "second", rotating[1:], rotating[0])
    rotated = ", ".join(rotating[-1:] + rotating[:-1])
    lines += [f"scf.yield {rotated} : {fields}", "}", "return", "}"]
    return "\n".join(lines) + "\n"


def choose_options(rng: Random) -> list[str]:
    lanes = rng.choice([1, 2, 4, 8])
    settings = {
        "hw.mesh": f"{rng.randint(1, 5)}x{rng.randint(1, 4)}",
        "hw.lanes": lanes,
        "hw.fifo_depth": rng.choice([1, 1, 2, 3, 16]),
        "sw.vector_width": rng.randint(1, lanes),
        "sw.chunks": rng.choice([1, 2, 3, 5, 40]),
    }
    options = [f"--set={key}={value}" for key, value in settings.items()]
    return options + rng.choice([[], [f"--stall-seed={rng.randint(1, 999)}"]])


def check(folder: Path, seed: int) -> bool:
    rng = Random(seed)
    steps = rng.choice([0, 1, 2, 3, 3, 4, 4, 5])
    kernel = folder / f"random{seed}.mlir"
    kernel.write_text(write_kernel(rng, steps))
    command = ["hilt", "run", str(kernel), *choose_options(rng)]
    run = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
    if run.returncode == 0 and "remark" not in run.stderr:
        counters = json.loads(run.stdout)["counters"]
        if (counters["vector_fp_ops"] > 0) == (steps > 0):
            return True
    print(f"failed: {shlex.join(command)}", run.stdout, run.stderr, sep="\n")
    return False


def main() -> int:
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    passed = sum(check(folder, seed) for seed in range(first, first + count))
    print(f"{passed} of {count} passed")
    return 0 if passed == count else 1


if __name__ == "__main__":
    sys.exit(main())
