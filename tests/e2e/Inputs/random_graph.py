"""random_graph.py FOLDER FIRST_SEED COUNT: random graphs of tensor ops, for --fuse-elementwise.

Each must agree with the host reference, which fuses nothing.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from math import prod
from random import Random

from random_generic import choose_options
from seeds import Trial, run_seeds, spell_shape

Shape = tuple[int, ...]
# A value's name and its shape. All elements are i32, so results must be exact.
Value = tuple[str, Shape]


def tensor(shape: Shape, element: str = "i32") -> str:
    return f"tensor<{spell_shape(shape, element)}>"


@dataclass
class Graph:
    rng: Random
    arguments: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)

    def define(self, text: str) -> str:
        name = f"%v{next(self.numbers)}"
        self.lines.append(f"{name} = {text}")
        return name

    def add_argument(self, shape: Shape, element: str = "i32") -> str:
        name = f"%v{next(self.numbers)}"
        self.arguments.append(f"{name}: {tensor(shape, element)}")
        return name

    def find(self, shape: Shape) -> str:
        """An earlier value, a splat or a new argument."""
        earlier = [name for name, own in self.values if own == shape]
        if earlier and self.rng.random() < 0.6:
            return self.rng.choice(earlier)
        if self.rng.random() < 0.4:
            return self.define(f"arith.constant dense<{self.rng.randint(0, 5)}> : {tensor(shape)}")
        return self.add_argument(shape)

    def apply(self, op: str, ins: list[Value], shape: Shape, tail: str) -> Value:
        operands = f"{', '.join(n for n, _ in ins)} : {', '.join(tensor(s) for _, s in ins)}"
        outs = f"{self.find(shape)} : {tensor(shape)}"
        return self.define(f"linalg.{op} ins({operands}) outs({outs}) {tail}"), shape

    def combine(self, x: Value) -> Value:
        op = self.rng.choice(["add", "sub", "mul", "max"])
        return self.apply(op, [x, (self.find(x[1]), x[1])], x[1], f"-> {tensor(x[1])}")

    def add_index(self, x: Value) -> Value:
        loops = ", ".join(f"d{n}" for n in range(len(x[1])))
        same = f"affine_map<({loops}) -> ({loops})>"
        kinds = ", ".join(['"parallel"'] * len(x[1]))
        body = f"""{{
          ^bb0(%x: i32, %old: i32):
            %at = linalg.index {self.rng.randrange(len(x[1]))} : index
            %step = arith.index_cast %at : index to i32
            %sum = arith.addi %step, {self.rng.choice(["%x", "%x", "%old"])} : i32
            linalg.yield %sum : i32
          }} -> {tensor(x[1])}"""
        op = f"generic {{indexing_maps = [{same}, {same}], iterator_types = [{kinds}]}}"
        return self.apply(op, [x], x[1], body)

    def transpose(self, x: Value) -> Value:
        order = self.rng.sample(range(len(x[1])), len(x[1]))
        return self.apply("transpose", [x], tuple(x[1][n] for n in order), f"permutation = {order}")

    def broadcast(self, x: Value) -> Value:
        axis = self.rng.randint(0, len(x[1]))
        shape = (*x[1][:axis], self.rng.choice([1, 2, 4]), *x[1][axis:])
        return self.apply("broadcast", [x], shape, f"dimensions = [{axis}]")

    def reduce(self, x: Value) -> Value:
        axis = self.rng.randrange(len(x[1]))
        shape = x[1][:axis] + x[1][axis + 1 :]
        return self.apply("reduce { arith.addi }", [x], shape, f"dimensions = [{axis}]")

    def reshape(self, x: Value) -> Value:
        name, old = x
        collapses = len(old) > 1 and self.rng.random() < 0.5
        axis = self.rng.randrange(len(old) - collapses)
        rank = len(old) + (not collapses)
        groups = [[n, n + 1] if n == axis else [n] for n in range(rank) if n != axis + 1]
        if collapses:
            new = (*old[:axis], old[axis] * old[axis + 1], *old[axis + 2 :])
            op = f"collapse_shape {name} {groups}"
        else:
            outer = self.rng.choice([n for n in (1, 2, 3, 4) if old[axis] % n == 0])
            new = (*old[:axis], outer, old[axis] // outer, *old[axis + 1 :])
            op = f"expand_shape {name} {groups} output_shape {list(new)}"
        return self.define(f"tensor.{op} : {tensor(old)} into {tensor(new)}"), new

    def multiply(self) -> Value:
        lhs, rhs, sums = (4, 8), (8, 6), (4, 6)
        ins = f"{self.add_argument(lhs, 'i8')}, {self.add_argument(rhs, 'i8')}"
        return self.define(
            f"linalg.matmul ins({ins} : {tensor(lhs, 'i8')}, {tensor(rhs, 'i8')})"
            f" outs({self.find(sums)} : {tensor(sums)}) -> {tensor(sums)}"
        ), sums

    def grow(self) -> None:
        x = self.rng.choice([self.values[-1]] * 3 + [self.rng.choice(self.values)])
        steps = [self.combine] * 4 + [self.add_index, self.transpose]
        if len(x[1]) > 1:
            steps.append(self.reduce)
        if len(x[1]) < 5:
            steps += [self.reshape] * 3
            steps += [self.broadcast] * (prod(x[1]) < 200)
        multiplies = self.rng.random() < 0.08
        self.values.append(self.multiply() if multiplies else self.rng.choice(steps)(x))


def make_graph(rng: Random) -> str:
    graph = Graph(rng)
    graph.values.append((graph.add_argument((4, 6)), (4, 6)))
    for _ in range(rng.randint(4, 16)):
        graph.grow()
    results = [graph.values[-1], *rng.sample(graph.values[1:], rng.randint(0, 2))]
    types = ", ".join(tensor(shape) for _, shape in results)
    return "\n".join(
        [
            f"func.func @graph({', '.join(graph.arguments)}) -> ({types}) {{",
            *graph.lines,
            f"return {', '.join(name for name, _ in results)} : {types}\n}}\n",
        ]
    )


if __name__ == "__main__":
    sys.exit(run_seeds(lambda rng: Trial(make_graph(rng), choose_options(rng))))
