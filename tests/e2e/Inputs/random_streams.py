"""random_streams.py FOLDER FIRST_SEED COUNT: random graphs of streams, against the reference.

Elementwise ops, slices, pads and reductions fork and join. Each graph runs with the derived
depths, and again with the least that the compiler calls safe.
"""

import sys
from dataclasses import dataclass, field
from random import Random

from random_tensors import Array, Kernel
from seeds import Report, Trial, choose_stalls, run_seeds, spell_settings

# A smaller op would not repay a launch.
LEAST_SHAPE = [24, 1]


@dataclass
class Graph:
    """Grows by one op at a time, on matrices of one element type."""

    kernel: Kernel
    element: str
    arrays: list[Array] = field(default_factory=list)

    def pick(self) -> Array:
        """Mostly a recent array, so that paths grow long before they join."""
        return self.kernel.rng.choice([*self.arrays, *self.arrays[-2:] * 2])

    def choose_op(self, ints: list[str], floats: list[str]) -> str:
        return f"arith.{self.kernel.rng.choice(floats if self.element[0] == 'f' else ints)}"

    def combine(self, a: str, b: str) -> list[str]:
        op = self.choose_op(["addi", "subi", "xori", "maxsi"], ["addf", "subf", "maximumf"])
        return [f"%r = {op} {a}, {b} : {self.element}"]

    def cut(self, x: Array, shape: list[int]) -> Array:
        """Any slice of that shape."""
        if x.shape == shape:
            return x
        rng = self.kernel.rng
        sizes = list(zip(x.shape, shape, strict=True))
        steps = [rng.choice([1, 1, 2]) if 2 * part <= whole else 1 for whole, part in sizes]
        offsets = [
            rng.randrange(whole - (part - 1) * step)
            for (whole, part), step in zip(sizes, steps, strict=True)
        ]
        op = f"tensor.extract_slice {x.name}{offsets} {shape} {steps} : {x.type} to"
        return self.kernel.add(op, shape, self.element)

    def apply(self, inputs: list[Array], body: list[str]) -> Array:
        return self.kernel.elementwise(
            inputs, self.kernel.empty(inputs[0].shape, self.element), body
        )

    def scale(self, x: Array) -> Array:
        return self.apply([x], self.combine("%e0", self.kernel.scalar(self.element)))

    def join(self, x: Array) -> Array:
        rng, y = self.kernel.rng, self.pick()
        if rng.random() < 0.15:
            y = self.kernel.argument(x.shape, self.element)
        shape = [
            max(size - rng.choice([0, 0, 0, 1, 3, size // 2]), min(size, least))
            for size, least in zip(map(min, x.shape, y.shape), LEAST_SHAPE, strict=True)
        ]
        x, y = self.cut(x, shape), self.cut(y, shape)
        # An array less itself would fold away, with all that leads to it.
        twice = [f"%r = {self.choose_op(['addi'], ['addf'])} %e0, %e1 : {self.element}"]
        return self.apply([x, y], twice if x is y else self.combine("%e0", "%e1"))

    def count(self, x: Array) -> Array:
        cast = "sitofp" if self.element[0] == "f" else "trunci"
        body = [f"%i = linalg.index {self.kernel.rng.randrange(2)} : index"]
        body += ["%n = arith.index_cast %i : index to i32"]
        if self.element == "i32":
            return self.apply([x], body + self.combine("%e0", "%n"))
        body += [f"%m = arith.{cast} %n : i32 to {self.element}"]
        return self.apply([x], body + self.combine("%e0", "%m"))

    def pad(self, x: Array) -> Array:
        low, high = ([self.kernel.rng.randrange(3) for _ in x.shape] for _ in range(2))
        body = f"tensor.yield {self.kernel.scalar(self.element)} : {self.element}"
        return self.scale(self.kernel.pad(self.scale(x), low, high, body))

    def reduce(self, x: Array, kept: str) -> Array:
        kernel, shape = self.kernel, [x.shape["ij".index(loop)] for loop in kept]
        start = kernel.filled(shape, self.element, kernel.scalar(self.element))
        body = [f"%r = {self.choose_op(['addi', 'minsi'], ['maximumf'])} %e1, %e0 : {self.element}"]
        return kernel.generic("ij", [(x, "i,j"), (start, kept)], body)

    def center(self, x: Array) -> Array:
        """Reduces each row, each column or all, and combines that with the array."""
        kept = self.kernel.rng.choice(["i", "i", "i", "j", ""])
        out = self.kernel.empty(x.shape, self.element)
        operands = [(x, "i,j"), (self.reduce(x, kept), kept), (out, "i,j")]
        return self.kernel.generic("ij", operands, self.combine("%e0", "%e1"))

    def grow(self) -> list[Array]:
        rng = self.kernel.rng
        shape = [rng.randint(LEAST_SHAPE[0], 90), rng.choice([1, 2, 3, 8, rng.randint(4, 40)])]
        self.arrays.append(self.scale(self.kernel.argument(shape, self.element)))
        ops = [self.scale, self.count, self.pad, self.center, self.center, *[self.join] * 6]
        for op in rng.choices(ops, k=rng.randint(3, 8)):
            self.arrays.append(op(self.pick()))
        last = self.join(self.arrays[-1])
        return [last, rng.choice([self.pick(), self.reduce(self.pick(), rng.choice("ij"))])]


def choose_options(rng: Random) -> list[str]:
    settings = {
        "sw.stream": "true",
        "sw.fusion": "off",
        "hw.mesh": rng.choice(["4x4", "4x4", "4x4", "5x3", "3x2"]),
        "hw.fifo_depth": rng.choice([1, 2, 5, 16]),
        "sw.vector_width": rng.choice([1, 2, 3, 4, 4]),
        "sw.burst_bytes": rng.choice([1, 6, 16, 100, 128, 512]),
        "sw.stream_step": rng.choice([0, 0, 1, 7, 50]),
        "sw.stream_copies": rng.choice([0, 1, 3]),
        "sw.stream_staging": rng.choice(["false", "false", "true"]),
    }
    options = spell_settings(settings) + choose_stalls(rng, 99)
    return [f"--target={rng.choice(['pim', 'stencil'])}", *options]


def force_safe_depths(report: Report) -> list[str]:
    return [f"--set=sw.stream_depth.{s['name']}={s['safe_depth']}" for s in report["streams"]]


def make_trial(rng: Random) -> Trial:
    kernel = Kernel(rng)
    results = Graph(kernel, rng.choice(["i8", "i32", "f32", "f64"])).grow()
    return Trial(
        kernel.write(results),
        choose_options(rng),
        lambda report: report["counters"]["stream_words"] > 0,
        force_safe_depths,
    )


if __name__ == "__main__":
    sys.exit(run_seeds(make_trial))
