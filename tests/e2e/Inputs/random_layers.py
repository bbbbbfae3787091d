"""Runs random int8 layers on random crossbars, with random tiles, replication and splits.

A layer is a grouped, strided and dilated convolution of rank 0 (a dense layer) to 3, in any layout,
with some epilogue. Each must agree with the host reference and make every product on a crossbar:
once, unless groups share a diagonal.
"""

import json
import sys
from math import prod
from random import Random

from seeds import Trial, choose_stalls, run_seeds, spell_settings

# What follows the sums %s, given an element %e of one more operand: its type, the result's type,
# and the ops that lead to the result %r.
EPILOGUES = [
    ("i32", "i32", ["%r = arith.maxsi %s, %e : i32"]),
    ("f32", "f32", ["%f = arith.sitofp %s : i32 to f32", "%r = arith.mulf %f, %e : f32"]),
    ("i8", "i8", ["%t = arith.trunci %s : i32 to i8", "%r = arith.xori %t, %e : i8"]),
]


class Layer:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        rank = rng.choice([0, 0, 1, 2, 2, 2, 3])
        groups = rng.choice([1, 1, 1, 2, 3, 11, 12])
        widest = (300 if rank == 0 else 20) // groups + 1
        self.loops = {
            "n": rng.choice([1, 2, rng.randint(1, 60)] if rank == 0 else [1, 1, 2]),
            "g": groups,
            "f": rng.randint(1, min(widest, 70)),
            "c": rng.randint(2 if rank == 0 else 1, widest),
        }
        # Of every index that an operand has.
        self.extents = dict(self.loops)
        points, taps, windows = [], [], []
        for axis in range(rank):
            size, reach = rng.randint(1, 30 // rank**2 + 2), rng.randint(1 if axis else 2, 3)
            stride, dilation = rng.choice([1, 1, 2, 3]), rng.choice([1, 1, 1, 2])
            points.append(f"p{axis}")
            taps.append(f"k{axis}")
            windows.append(f"p{axis} * {stride} + k{axis} * {dilation}")
            self.loops |= {points[-1]: size, taps[-1]: reach}
            self.extents[windows[-1]] = (size - 1) * stride + (reach - 1) * dilation + 1
        self.extents |= self.loops
        self.inputs = self.lay_out(["n", *windows, "g", "c"], ["n", "g", "c", *windows])
        self.weights = self.lay_out([*taps, "c", "g", "f"], ["g", "f", "c", *taps])
        self.sums = self.lay_out(["n", *points, "g", "f"], ["n", "g", "f", *points])

    def lay_out(self, channels_last: list[str], channels_first: list[str]) -> list[str]:
        shuffled = self.rng.sample(channels_last, len(channels_last))
        return self.rng.choice([channels_last, channels_last, channels_first, shuffled])

    def get_type(self, indices: list[str], element: str) -> str:
        return f"tensor<{''.join(f'{self.extents[index]}x' for index in indices)}{element}>"

    def open_generic(self, loops: list[str], operands: list[list[str]]) -> str:
        maps = ", ".join(f"affine_map<({','.join(loops)}) -> ({','.join(o)})>" for o in operands)
        kinds = json.dumps(["parallel" if loop in operands[-1] else "reduction" for loop in loops])
        return f"linalg.generic {{indexing_maps = [{maps}], iterator_types = {kinds}}}"

    def write(self) -> str:
        rng = self.rng
        x, w = self.get_type(self.inputs, "i8"), self.get_type(self.weights, "i8")
        result = sums = self.get_type(self.sums, "i32")
        arguments, body = [f"%x: {x}", f"%w: {w}"], []
        if (start := rng.choice([0, 0, -7, None])) is None:
            arguments.append(f"%start: {sums}")
        else:
            body.append(f"%start = arith.constant dense<{start}> : {sums}")
        body += [
            f"%y = {self.open_generic(list(self.loops), [self.inputs, self.weights, self.sums])}",
            f"ins(%x, %w : {x}, {w}) outs(%start : {sums}) {{",
            "^bb0(%a: i8, %b: i8, %sum: i32):",
            f"%p = arith.ext{rng.choice('su')}i %a : i8 to i32",
            f"%q = arith.ext{rng.choice('su')}i %b : i8 to i32",
            "%product = arith.muli %p, %q : i32",
            "%next = arith.addi %sum, %product : i32",
            "linalg.yield %next : i32",
            f"}} -> {sums}",
        ]
        returned = "%y"
        if rng.random() < 0.6:
            element, narrow, ops = rng.choice(EPILOGUES)
            read = rng.choice([[], ["g", "f"], ["f"], ["n"], self.sums])
            written = self.lay_out(self.sums, self.sums)
            extra, result = self.get_type(read, element), self.get_type(written, narrow)
            arguments.append(f"%extra: {extra}")
            body += [
                f"%room = tensor.empty() : {result}",
                f"%z = {self.open_generic(self.sums, [self.sums, read, written])}",
                f"ins(%y, %extra : {sums}, {extra}) outs(%room : {result}) {{",
                f"^bb0(%s: i32, %e: {element}, %old: {narrow}):",
                *ops,
                f"linalg.yield %r : {narrow}",
                f"}} -> {result}",
            ]
            returned = "%z"
        header = f"func.func @layer({', '.join(arguments)}) -> {result} {{"
        return "\n".join([header, *body, f"return {returned} : {result}", "}", ""])


def choose_options(rng: Random, most_packed: int) -> list[str]:
    settings: dict[str, int | str] = {
        "hw.mesh": rng.choice(["1x1", "2x1", "1x3", "2x2", "3x2", "4x4", "5x3"]),
        "hw.crossbars": rng.choice([1, 2, 3, 4, 8]),
        "hw.crossbar_rows": rng.choice([8, 13, 32, 128]),
        "hw.crossbar_cols": rng.choice([8, 21, 128]),
        "hw.cell_bits": rng.choice([1, 2, 4, 8]),
        "hw.adc_count": rng.choice([3, 16, 32]),
        "hw.link_bytes": rng.choice([8, 16, 16]),
        "hw.global_bytes": rng.choice([1, 64]),
        "sw.double_buffer": rng.choice(["true", "true", "false"]),
        "sw.fusion": rng.choice(["store", "store", "store", "off"]),
        "sw.replication": rng.choice([0, 0, 1, 3, 4, 64]),
        "sw.split_k": rng.choice([0, 0, 1, 2, 3, 16]),
        "sw.pack_groups": most_packed,
    }
    # Tiles that the user sizes need not fit a small scratchpad.
    if rng.random() < 0.5:
        settings["hw.spm_kib"] = rng.choice([4, 6, 16])
    else:
        for name in rng.sample("mnk", rng.randint(0, 3)):
            settings[f"sw.tile_{name}"] = rng.choice([1, 3, 7, 20, 100])
    return spell_settings(settings) + choose_stalls(rng, 999)


def make_trial(rng: Random) -> Trial:
    layer = Layer(rng)
    kernel, most_packed = layer.write(), rng.choice([0, 1, 3, 12])
    products, groups = prod(layer.loops.values()), layer.loops["g"]
    allowed = [products * n for n in range(1, (most_packed or groups) + 1) if groups % n == 0]
    options = choose_options(rng, most_packed)
    return Trial(kernel, options, lambda report: report["counters"]["crossbar_macs"] in allowed)


if __name__ == "__main__":
    sys.exit(run_seeds(make_trial))
