"""random_generic.py FOLDER FIRST_SEED COUNT: random ops for the vector units, on random hardware.

Each must agree with the host reference and leave no linalg op on the control core.
"""

import json
import re
import sys
from dataclasses import dataclass, field
from math import prod
from random import Random

from seeds import Report, Trial, choose_stalls, run_seeds, spell_settings, spell_shape

# An index: the factor of each loop that it follows.
Index = dict[str, int]

COMBINERS = {
    "f": ["addf", "addf", "maximumf", "minnumf"],
    "i": ["addi", "addi", "maxsi", "minui", "xori"],
}
BINARY = {"f": ["addf", "subf", "mulf", "maximumf"], "i": ["addi", "subi", "muli", "andi", "minsi"]}


@dataclass
class Kernel:
    """A function of one linalg.generic, whose loops are letters."""

    rng: Random
    sizes: dict[str, int]
    reduced: str
    element: str
    # Loops whose size the compiler cannot know.
    hidden: str
    arguments: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def write_map(self, indices: list[Index], loops: str) -> str:
        def write(index: Index) -> str:
            start = sum(-by * (self.sizes[loop] - 1) for loop, by in index.items() if by < 0)
            return " + ".join([*(f"{loop} * {by}" for loop, by in index.items()), str(start)])

        return f"affine_map<({', '.join(loops)}) -> ({', '.join(map(write, indices))})>"

    def add_view(self, name: str, indices: list[Index], element: str) -> str:
        """Defines %name as a part of a new argument, and returns its type."""
        sizes = [1 + sum(abs(by) * (self.sizes[x] - 1) for x, by in i.items()) for i in indices]
        is_whole = self.rng.random() < 0.6
        offsets = [0 if is_whole else self.rng.randint(0, 2) for _ in sizes]
        steps = [1 if is_whole else self.rng.choice([1, 1, 1, 2]) for _ in sizes]
        extents = [o + size * step for o, size, step in zip(offsets, sizes, steps, strict=True)]
        pitches = [prod(extents[axis + 1 :]) for axis in range(len(sizes))]
        strides = [pitch * step for pitch, step in zip(pitches, steps, strict=True)]
        offset = sum(pitch * o for pitch, o in zip(pitches, offsets, strict=True))
        hidden = ["".join(i) if i in ({x: 1} for x in self.hidden) else "" for i in indices]
        shape = ["?" if loop else size for loop, size in zip(hidden, sizes, strict=True)]
        given = [f"%{loop}" if loop else str(n) for loop, n in zip(hidden, sizes, strict=True)]
        whole = f"memref<{spell_shape(extents, element)}>"
        part = f"memref<{spell_shape(shape, element)}, strided<{strides}, offset: {offset}>>"
        self.arguments.append(f"%{name}_whole: {whole}")
        self.lines.append(
            f"%{name} = memref.subview %{name}_whole{offsets} [{', '.join(given)}] {steps}"
            f" : {whole} to {part}"
        )
        return part

    def hide_sizes(self) -> None:
        """A size passes through memory, and is now and then 0."""
        self.arguments.append("%cell: memref<1xi32>")
        self.lines.append("%c0 = arith.constant 0 : index")
        for loop in self.hidden:
            size = self.sizes[loop] if self.rng.random() < 0.85 else 0
            self.lines += [
                f"%{loop}_put = arith.constant {size} : i32",
                f"memref.store %{loop}_put, %cell[%c0] : memref<1xi32>",
                f"%{loop}_got = memref.load %cell[%c0] : memref<1xi32>",
                f"%{loop} = arith.index_cast %{loop}_got : i32 to index",
            ]

    def pick(self, loops: str) -> list[Index]:
        order = self.rng.choice([loops, loops, self.rng.sample(loops, len(loops))])
        return [{loop: 1} for loop in order]

    def pick_input(self) -> list[Index]:
        """Some of the loops, perhaps backwards or with a window."""
        indices = self.pick("".join(x for x in self.sizes if self.rng.random() < 0.7))
        plain = [index for index in indices if not set(index) & set(self.hidden)]
        if len(plain) >= 2 and self.rng.random() < 0.5:
            outer, inner = self.rng.sample(plain, 2)
            indices.remove(inner)
            outer.update({loop: self.rng.randint(1, 3) for loop in [*outer, *inner]})
        elif plain and self.rng.random() < 0.2:
            plain[0].update(dict.fromkeys(plain[0], -1))
        return indices

    def initialize(self, name: str, indices: list[Index], out: str, element: str) -> None:
        """Sets an output to a number or to a broadcast."""
        if self.rng.random() < 0.5:
            number = "1.5" if element[0] == "f" else "3"
            self.lines.append(f"%{name}_start = arith.constant {number} : {element}")
            self.lines.append(f"linalg.fill ins(%{name}_start : {element}) outs(%{name} : {out})")
        elif indices:
            source = self.add_view(f"{name}_start", indices[1:], element)
            self.lines.append(
                f"linalg.broadcast ins(%{name}_start : {source}) outs(%{name} : {out})"
                " dimensions = [0]"
            )

    def write_body(self, inputs: int, form: str) -> list[str]:
        rng, element, kind = self.rng, self.element, self.element[0]
        lines, value = [], "%x0"
        for n in range(1, inputs):
            lines.append(f"%v{n} = arith.{rng.choice(BINARY[kind])} {value}, %x{n} : {element}")
            value = f"%v{n}"
        loop = rng.randrange(len(self.sizes))
        lines += [
            f"%at = linalg.index {loop} : index",
            "%place = arith.index_cast %at : index to i32",
        ]
        if element in ("f32", "f64", "i32") and rng.random() < 0.3:
            cast = "arith.sitofp" if kind == "f" else "arith.bitcast"
            lines.append(f"%ramp = {cast} %place : i32 to {element}")
            lines.append(f"%shifted = arith.add{kind} {value}, %ramp : {element}")
            value = "%shifted"
        if form == "argmax":
            compare = "cmpf ogt" if kind == "f" else "cmpi sgt"
            return [
                *lines,
                f"%wins = arith.{compare}, %x0, %y0 : {element}",
                f"%best = arith.select %wins, %x0, %y0 : {element}",
                "%where = arith.select %wins, %place, %y1 : i32",
                f"linalg.yield %best, %where : {element}, i32",
            ]
        if form == "horner":
            lines.append(f"%next = arith.sub{kind} {value}, %y0 : {element}")
        elif form == "combine":
            lines.append(f"%next = arith.{rng.choice(COMBINERS[kind])} %y0, {value} : {element}")
        return [*lines, f"linalg.yield {value if form == 'overwrite' else '%next'} : {element}"]

    def write(self) -> str:
        rng, loops = self.rng, "".join(self.sizes)
        self.hide_sizes()
        form = rng.choice(["combine"] * 4 + ["argmax", "horner", "overwrite"])
        inputs = [self.pick(loops), *(self.pick_input() for _ in range(rng.randint(0, 2)))]
        outputs = [self.pick("".join(x for x in loops if x not in self.reduced))]
        elements = [self.element]
        if form == "argmax":
            outputs.append(rng.sample(outputs[0], len(outputs[0])))
            elements.append("i32")
        ins = [self.add_view(f"in{n}", x, self.element) for n, x in enumerate(inputs)]
        outs = []
        for n, (indices, element) in enumerate(zip(outputs, elements, strict=True)):
            outs.append(self.add_view(f"out{n}", indices, element))
            if rng.random() < 0.6:
                self.initialize(f"out{n}", indices, outs[-1], element)

        def list_operands(name: str, types: list[str]) -> str:
            return f"{', '.join(f'%{name}{n}' for n in range(len(types)))} : {', '.join(types)}"

        maps = ", ".join(self.write_map(indices, loops) for indices in inputs + outputs)
        kinds = json.dumps(["reduction" if x in self.reduced else "parallel" for x in loops])
        block = [f"%x{n}: {self.element}" for n in range(len(inputs))]
        block += [f"%y{n}: {element}" for n, element in enumerate(elements)]
        return "\n".join(
            [
                f"func.func @kernel({', '.join(self.arguments)}) {{",
                *self.lines,
                f"linalg.generic {{indexing_maps = [{maps}], iterator_types = {kinds}}}",
                f"ins({list_operands('in', ins)}) outs({list_operands('out', outs)}) {{",
                f"^bb0({', '.join(block)}):",
                *self.write_body(len(inputs), form),
                "}\nreturn\n}\n",
            ]
        )


def make_kernel(rng: Random) -> str:
    shapes = [[(8, 4000)], [(2, 60), (4, 60)], [(1, 3), (8, 1500)], [(1, 7), (3, 14), (3, 20)]]
    shapes.append([(1, 4), (2, 5), (2, 7), (2, 9)])
    limits = rng.choice(shapes)
    sizes = [rng.randint(*pair) for pair in rng.sample(limits, len(limits))]
    loops = dict(zip("ijkl", sizes, strict=False))
    reduced = "".join(loop for loop in loops if rng.random() < 0.4)
    hidden = "".join(loop for loop in loops if rng.random() < 0.15)
    element = rng.choice(["f32", "f32", "f32", "f64", "i32", "i32", "i8", "i16", "i64"])
    return Kernel(rng, loops, reduced, element, hidden).write()


def choose_options(rng: Random) -> list[str]:
    settings = {
        "hw.mesh": rng.choice(["1x1", "2x1", "1x3", "3x2", "4x4", "4x4"]),
        "hw.lanes": rng.choice([1, 4, 4, 8]),
        "hw.spm_kib": rng.choice([5, 6, 8, 32, 256]),
        "sw.tile_points": rng.choice([0, 0, 24, 200]),
        "sw.double_buffer": rng.choice(["true", "true", "false"]),
        "sw.strict_fp": rng.choice(["false", "false", "true"]),
    }
    return spell_settings(settings) + choose_stalls(rng, 99)


def is_offloaded(report: Report) -> bool:
    # Inside a launch, an ordered reduction may still be a loop on a tile's core.
    stays = re.compile("generic runs on the control core: (?!it must reduce)")
    return not any(map(stays.search, report["remarks"]))


if __name__ == "__main__":
    sys.exit(run_seeds(lambda rng: Trial(make_kernel(rng), choose_options(rng), is_offloaded)))
