"""Runs a list of scalar ops as the body of a stencil, on awkward and on random values.

The ops may use %x and %y (f32), %u and %v (f64), %i and %j (i32, with %j not 0 or -1), the index
%n, and the scalars %w (f32) and %k (i32). Each value with a name like %f32_NAME, %f64_NAME or
%i32_NAME is stored. Prints hilt's status, remarks and core_fp_ops. If NAME is a function of
REFERENCES, also prints its largest error in units of the last place. Other flags go to `hilt run`.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import random
import re
import struct
import subprocess
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

INPUTS = {"x": "f32", "y": "f32", "u": "f64", "v": "f64", "i": "i32", "j": "i32"}
UNARY = "exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan erf erfc cbrt"
HYPERBOLIC = "sinh cosh tanh asinh acosh atanh"
BINARY = {"powf": math.pow, "atan2": math.atan2}
REFERENCES: dict[str, Callable[..., float]] = BINARY | {
    name: getattr(math, name) for name in f"{UNARY} {HYPERBOLIC}".split()
}

# Every pair of these is tried, with either sign.
PAIRED = [0, 0.5, 1, 2, 3, 1e-45, 3.4e38, math.inf, math.nan]
# Ties, limits of whole numbers, and thresholds of overflow and of the reductions.
SINGLE = [1.5, 2.5, 0.5 - 2**-25, 0.5 - 2**-54, 1 - 2**-24, 1 + 2**-23, 2**23 - 0.5, 2**23 + 1]
SINGLE += [2**31, 2**32 - 256, 2**52 - 0.5, 2**52 + 1, 2**78, 2**104, 16367173 * 2**72, math.pi]
SINGLE += [2**-126, 1e-40, 5e-324, 1000, 88.72, 88.73, 89.41, 89.42, 103.9, 128, 149, 150]
WORDS = [1, 2, 3, 7, 127, 128, 255, 65535, 2**24 + 1, 2**31 - 1]


def signed(values: Sequence[float]) -> list[float]:
    return [sign * value for value in values for sign in (1.0, -1.0)]


def draw_floats(rng: random.Random, code: str, count: int) -> list[array[Any]]:
    def draw() -> float:
        anything = array(code, rng.randbytes(8))[0]
        spread = rng.choice((-1, 1)) * 2 ** rng.uniform(-14, 8)
        choices = [rng.uniform(-1.2, 1.2), rng.uniform(-12, 12), spread]
        return rng.choice(choices if math.isnan(anything) else [*choices, anything])

    pairs = list(itertools.product(signed(PAIRED), repeat=2))
    pairs += [(value, draw()) for value in signed(SINGLE)]
    pairs += [(draw(), draw()) for _ in range(count - len(pairs))]
    return [array(code, column) for column in zip(*pairs, strict=True)]


def draw_words(rng: random.Random, count: int) -> list[array[Any]]:
    def draw() -> int:
        return rng.randrange(-(2**31), 2**31) >> rng.randrange(32)

    edges = [0, -(2**31), *map(int, signed(WORDS))]
    pairs = list(itertools.product(edges, repeat=2))
    pairs += [(draw(), draw()) for _ in range(count - len(pairs))]
    pairs = [(i, 5 if j in (0, -1) else j) for i, j in pairs]
    return [array("i", column) for column in zip(*pairs, strict=True)]


def write_npy(path: Path, values: array[Any]) -> None:
    descr = f"<{'i' if values.typecode == 'i' else 'f'}{values.itemsize}"
    shape = (len(values),) if len(values) > 1 else ()
    header = repr({"descr": descr, "fortran_order": False, "shape": shape}) + "\n"
    start = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode()
    path.write_bytes(start + values.tobytes())


def make_kernel(body: str, results: dict[str, str], count: int) -> str:
    def field(element: str) -> str:
        return f"!stencil.field<[0,{count}]x{element}>"

    def temp(element: str) -> str:
        return f"!stencil.temp<?x{element}>"

    fields = [f"%{name}_field: {field(kind)}" for name, kind in (INPUTS | results).items()]
    operands = [f"%{name}_in = %{name}_temp : {temp(kind)}" for name, kind in INPUTS.items()]
    lines = [f"func.func @pointwise({', '.join(fields)}, %weight: f32, %word: i32) {{"]
    for name, kind in INPUTS.items():
        lines += [f"%{name}_temp = stencil.load %{name}_field : {field(kind)} -> {temp(kind)}"]
    lines += [
        f"%r:{len(results)} = stencil.apply({', '.join(operands)}, %w = %weight : f32,",
        f"%k = %word : i32) -> ({', '.join(map(temp, results.values()))}) {{",
        *(f"%{name} = stencil.access %{name}_in[0] : {temp(INPUTS[name])}" for name in INPUTS),
        "%n = stencil.index 0 <[0]>",
        body,
        f"stencil.return %{', %'.join(results)} : {', '.join(results.values())}",
        "}",
    ]
    for number, (name, kind) in enumerate(results.items()):
        place = f"%{name}_field(<[0], [{count}]>)"
        lines += [f"stencil.store %r#{number} to {place} : {temp(kind)} to {field(kind)}"]
    return "\n".join([*lines, "return", "}"])


def measure_ulps(name: str, got: array[Any], operands: list[array[Any]]) -> float:
    """Leaves results that are not finite to hilt's verdict."""
    worst = 0.0
    for value, *arguments in zip(got, *operands[: 2 if name in BINARY else 1], strict=True):
        if math.isfinite(value):
            want = REFERENCES[name](*arguments)
            worst = max(worst, abs(value - want) / max(math.ulp(want) * 2**29, 2**-149))
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("body", type=Path, help="the ops; files are written beside it")
    parser.add_argument("--points", type=int, default=601, help="at least 500")
    parser.add_argument("--w", type=float, default=0.3)
    parser.add_argument("--k", type=int, default=-49)
    options, flags = parser.parse_known_args()
    folder = options.body.with_suffix("")
    folder.mkdir(exist_ok=True)

    body = options.body.read_text()
    results = dict(re.findall(r"%((f32|f64|i32)_\w+) =", body))
    (folder / "kernel.mlir").write_text(make_kernel(body, results, options.points))
    rng = random.Random(0)
    inputs = draw_floats(rng, "f", options.points) + draw_floats(rng, "d", options.points)
    inputs += draw_words(rng, options.points)
    files = dict(enumerate(inputs))
    files[len(inputs) + len(results)] = array("f", [options.w])
    files[len(inputs) + len(results) + 1] = array("i", [options.k])
    for number, values in files.items():
        write_npy(folder / f"{number}.npy", values)
        flags += ["--in", f"{number}={number}.npy"]

    command = ["hilt", "run", "kernel.mlir", "--set", "hw.mesh=1x1", "--json", "--out", ".", *flags]
    run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    report = json.loads(run.stdout)
    print(f"{report['status']}: {report['message']}", *report["remarks"], sep="\n")
    print("core_fp_ops:", report["counters"].get("core_fp_ops"))
    for number, result in enumerate(results, len(inputs)):
        if (name := result.removeprefix("f32_")) in REFERENCES:
            data = next(folder.rglob(f"out_{number}.npy")).read_bytes()
            got = array("f", data[-4 * options.points :])
            print(f"{name}: {measure_ulps(name, got, inputs):.2f} ulps")


if __name__ == "__main__":
    main()
