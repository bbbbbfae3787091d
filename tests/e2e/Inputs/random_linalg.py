"""random_linalg.py products|moves FOLDER FIRST_SEED COUNT: random linalg ops on random hardware.

Each must agree with the host reference and leave no op on the control core. A product must also
count each of its multiplications once in crossbar_macs.
"""

import json
import sys
from dataclasses import dataclass, field
from math import prod
from random import Random

from seeds import Report, Trial, choose_stalls, run_seeds, spell_settings, spell_shape


@dataclass
class Kernel:
    """A function of one loop nest. Loops are letters, and an operand is a word of them."""

    rng: Random
    sizes: dict[str, int]
    arguments: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def shuffle(self, loops: str) -> str:
        return self.rng.choice([loops, "".join(self.rng.sample(loops, len(loops)))])

    def add_view(self, name: str, loops: str, element: str) -> str:
        """Defines %name as a part of a new argument, and returns its type."""
        sizes = [self.sizes[loop] for loop in loops]
        is_whole = self.rng.random() < 0.5
        offsets = [0 if is_whole else self.rng.randint(0, 3) for _ in sizes]
        steps = [1 if is_whole else self.rng.choice([1, 1, 1, 2]) for _ in sizes]
        extents = [o + size * step for o, size, step in zip(offsets, sizes, steps, strict=True)]
        pitches = [prod(extents[axis + 1 :]) for axis in range(len(sizes))]
        strides = [pitch * step for pitch, step in zip(pitches, steps, strict=True)]
        offset = sum(pitch * o for pitch, o in zip(pitches, offsets, strict=True))
        whole = f"memref<{spell_shape(extents, element)}>"
        part = f"memref<{spell_shape(sizes, element)}, strided<{strides}, offset: {offset}>>"
        self.arguments.append(f"%{name}_whole: {whole}")
        self.body.append(
            f"%{name} = memref.subview %{name}_whole{offsets} {sizes} {steps} : {whole} to {part}"
        )
        return part

    def open_generic(self, operands: list[str]) -> str:
        """The start of an op whose last operand is its result."""
        loops = [loop for loop in self.sizes if loop in "".join(operands)]
        maps = ", ".join(f"affine_map<({','.join(loops)}) -> ({','.join(o)})>" for o in operands)
        kinds = json.dumps(["parallel" if loop in operands[-1] else "reduction" for loop in loops])
        return f"linalg.generic {{indexing_maps = [{maps}], iterator_types = {kinds}}}"

    def add_move(self, loops: str, out: str, element: str, number: str) -> None:
        """Sets %out to a number, or to a copy that may be transposed or broadcast."""
        if self.rng.random() < 0.35:
            self.body.append(f"%number = arith.constant {number} : {element}")
            self.body.append(f"linalg.fill ins(%number : {element}) outs(%out : {out})")
            return
        read = self.shuffle(self.rng.choice([loops, loops, loops[1:]]))
        source = self.add_view("source", read, element)
        self.body += [
            f"{self.open_generic([read, loops])} ins(%source : {source}) outs(%out : {out}) {{",
            f"^bb0(%value: {element}, %old: {element}):",
            f"linalg.yield %value : {element}",
            "}",
        ]

    def write(self) -> str:
        header = f"func.func @kernel({', '.join(self.arguments)}) {{"
        return "\n".join([header, *self.body, "return", "}", ""])


def make_product(rng: Random) -> tuple[Kernel, int]:
    sizes = {"m": rng.randint(1, 40), "n": rng.randint(1, 70), "k": rng.randint(2, 150)}
    forms = ["mk,kn,mn"] * 3 + ["mk,k,m", "k,kn,n", "bmk,bkn,bmn", "bmk,kn,bmn", "mbk,bkn,mn"]
    form = rng.choice(forms)
    kernel = Kernel(rng, {"b": rng.randint(2, 3), **sizes})
    lhs, rhs, sums = (kernel.shuffle(loops) for loops in form.split(","))
    types = f"{kernel.add_view('lhs', lhs, 'i8')}, {kernel.add_view('rhs', rhs, 'i8')}"
    out = kernel.add_view("out", sums, "i32")
    if rng.random() < 0.7:
        kernel.add_move(sums, out, "i32", "0")
    kernel.body += [
        f"{kernel.open_generic([lhs, rhs, sums])} ins(%lhs, %rhs : {types}) outs(%out : {out}) {{",
        "^bb0(%a: i8, %b: i8, %sum: i32):",
        f"%x = arith.ext{rng.choice('su')}i %a : i8 to i32",
        f"%y = arith.ext{rng.choice('su')}i %b : i8 to i32",
        "%product = arith.muli %x, %y : i32",
        "%next = arith.addi %sum, %product : i32",
        "linalg.yield %next : i32",
        "}",
    ]
    return kernel, prod(size for loop, size in kernel.sizes.items() if loop in form)


def make_move(rng: Random) -> tuple[Kernel, int]:
    shapes = [[(64, 3000)], [(8, 70), (8, 70)], [(2, 9), (6, 20), (6, 20)]]
    sizes = [rng.randint(*limits) for limits in rng.choice(shapes)]
    kernel = Kernel(rng, dict(zip("ijk", sizes, strict=False)))
    loops = "".join(kernel.sizes)
    element = rng.choice(["i8", "i16", "i32", "i64", "f32", "f64"])
    out = kernel.add_view("out", loops, element)
    kernel.add_move(loops, out, element, "-2.5" if element.startswith("f") else "-77")
    return kernel, 0


def choose_options(rng: Random) -> list[str]:
    lanes = rng.choice([1, 4, 8])
    settings = {
        "hw.mesh": rng.choice(["1x1", "1x1", "2x1", "1x3", "3x2", "4x4", "8x8"]),
        "hw.lanes": lanes,
        "hw.spm_kib": rng.choice([4, 5, 8, 32, 256]),
        "hw.crossbars": rng.choice([1, 2, 3, 4, 8]),
        "hw.crossbar_rows": rng.choice([8, 13, 32, 128]),
        "hw.crossbar_cols": rng.choice([8, 21, 64, 128]),
        "sw.vector_width": rng.randint(1, lanes),
    }
    return spell_settings(settings) + choose_stalls(rng, 999)


def make_trial(rng: Random) -> Trial:
    kernel, macs = {"products": make_product, "moves": make_move}[sys.argv[1]](rng)

    def accepts(report: Report) -> bool:
        is_offloaded = not any("control core" in remark for remark in report["remarks"])
        return is_offloaded and report["counters"]["crossbar_macs"] == macs

    # A diagonal's zeros would count as products.
    return Trial(kernel.write(), [*choose_options(rng), "--set=sw.pack_groups=1"], accepts)


if __name__ == "__main__":
    sys.exit(run_seeds(make_trial))
