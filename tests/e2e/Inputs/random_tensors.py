"""random_tensors.py KIND FOLDER FIRST_SEED COUNT: random kernels on tensors, against the reference.

`layouts` are graphs of pads, slices, concats and transposes around elementwise ops. `constants`
are such graphs on constants, with every scalar op that folds. `quantized` are products with zero
points, which must reach the crossbars.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from seeds import Trial, run_seeds


@dataclass
class Array:
    name: str
    shape: list[int]
    element: str
    kind: str = "tensor"

    @property
    def type(self) -> str:
        return f"{self.kind}<{''.join(f'{size}x' for size in self.shape)}{self.element}>"


@dataclass
class Kernel:
    rng: Random
    arguments: list[Array] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def define(self, op: str) -> str:
        self.body.append(f"%v{len(self.body)} = {op}")
        return f"%v{len(self.body) - 1}"

    def add(self, op: str, shape: list[int], element: str) -> Array:
        """`op` ends where its result type follows."""
        return Array(self.define(f"{op} {Array('', shape, element).type}"), shape, element)

    def argument(self, shape: list[int], element: str, kind: str = "tensor") -> Array:
        self.arguments.append(Array(f"%arg{len(self.arguments)}", shape, element, kind))
        return self.arguments[-1]

    def draw(self, shape: list[int], element: str) -> str:
        if shape:
            return f"[{', '.join(self.draw(shape[1:], element) for _ in range(shape[0]))}]"
        number = self.rng.randint(-128, 127)
        return str(number / 8 if element.startswith("f") else number)

    def scalar(self, element: str) -> str:
        return self.define(f"arith.constant {self.draw([], element)} : {element}")

    def constant(self, shape: list[int], element: str) -> Array:
        return self.add(f"arith.constant dense<{self.draw(shape, element)}> :", shape, element)

    def empty(self, shape: list[int], element: str) -> Array:
        return self.add("tensor.empty() :", shape, element)

    def filled(self, shape: list[int], element: str, number: str) -> Array:
        out = self.empty(shape, element)
        op = f"linalg.fill ins({number} : {element}) outs({out.name} : {out.type}) ->"
        return self.add(op, shape, element)

    def generic(self, loops: str, operands: list[tuple[Array, str]], body: list[str]) -> Array:
        """The last operand is the output. The body reads %e0, %e1, ... and defines %r."""
        *inputs, (out, written) = operands
        maps = ", ".join(f"affine_map<({','.join(loops)}) -> ({o})>" for _, o in operands)
        kinds = json.dumps(["parallel" if loop in written else "reduction" for loop in loops])
        elements = ", ".join(f"%e{i}: {array.element}" for i, (array, _) in enumerate(operands))
        op = "\n".join(
            [
                f"linalg.generic {{indexing_maps = [{maps}], iterator_types = {kinds}}}",
                f"ins({write_list([a for a, _ in inputs])}) outs({write_list([out])}) {{",
                f"^bb0({elements}):",
                *body,
                f"linalg.yield %r : {out.element}",
                "}",
            ]
        )
        if out.kind == "tensor":
            return self.add(f"{op} ->", out.shape, out.element)
        self.body.append(op)
        return out

    def elementwise(self, inputs: list[Array], out: Array, body: list[str]) -> Array:
        loops = "ijkl"[: len(out.shape)]
        return self.generic(loops, [(array, ",".join(loops)) for array in [*inputs, out]], body)

    def pad(self, x: Array, low: list[int], high: list[int], body: str, flag: str = "") -> Array:
        indices = ", ".join(f"%i{axis}: index" for axis in range(len(low)))
        op = f"tensor.pad {x.name} {flag} low{low} high{high} {{\n^bb0({indices}):\n{body}\n}}"
        shape = [sum(sizes) for sizes in zip(low, x.shape, high, strict=True)]
        return self.add(f"{op} : {x.type} to", shape, x.element)

    def write(self, results: list[Array]) -> str:
        arguments = ", ".join(f"{array.name}: {array.type}" for array in self.arguments)
        header = f"func.func @kernel({arguments}) -> ({', '.join(r.type for r in results)}) {{"
        return "\n".join([header, *self.body, f"return {write_list(results)}", "}", ""])


def write_list(arrays: list[Array]) -> str:
    names, types = (", ".join(getattr(a, key) for a in arrays) for key in ["name", "type"])
    return f"{names} : {types}" if arrays else ""


def choose_body(rng: Random, element: str) -> list[str]:
    """Any op that folds, on operands for which it is defined."""
    if element.startswith("f"):
        binary = ["addf", "subf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf"]
        unary = ["absf", "ceil", "floor", "round", "roundeven", "trunc", "tanh", "erf"]
        predicate = rng.choice(["oeq", "ogt", "ole", "one", "ueq", "ult", "uge"])
        bodies = [
            [f"%r = arith.{rng.choice(binary)} %e0, %e1 : T"],
            [f"%r = math.{rng.choice(unary)} %e0 : T"],
            [f"%c = arith.cmpf {predicate}, %e0, %e1 : T", "%r = arith.select %c, %e1, %e0 : T"],
            [
                "%i = arith.fptosi %e0 : T to i64",
                "%b = arith.trunci %i : i64 to i8",
                f"%r = arith.{rng.choice('su')}itofp %b : i8 to T",
            ],
        ]
    else:
        binary = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
        partial = ["divsi", "divui", "remsi", "remui", "shli", "shrsi", "shrui"]
        predicate = rng.choice(["eq", "ne", "slt", "sge", "ult", "ugt"])
        bodies = [
            [f"%r = arith.{rng.choice(binary)} %e0, %e1 : T"],
            [
                "%six = arith.constant 6 : T",
                "%one = arith.constant 1 : T",
                "%even = arith.andi %e1, %six : T",
                "%odd = arith.ori %even, %one : T",
                f"%r = arith.{rng.choice(partial)} %e0, %odd : T",
            ],
            [f"%c = arith.cmpi {predicate}, %e0, %e1 : T", "%r = arith.select %c, %e1, %e0 : T"],
            [
                f"%c = arith.cmpi {predicate}, %e0, %e1 : T",
                f"%r = arith.ext{rng.choice('su')}i %c : i1 to T",
            ],
        ]
    return [line.replace("T", element) for line in rng.choice(bodies)]


@dataclass
class Graph:
    """Grows by one op at a time, on arrays of rank 3 and of one element type."""

    kernel: Kernel
    element: str
    source: Callable[[list[int], str], Array]
    arrays: list[Array] = field(default_factory=list)

    def find(self, shape: list[int]) -> Array:
        known = [array for array in self.arrays if array.shape == shape]
        return self.kernel.rng.choice(known) if known else self.source(shape, self.element)

    def combine(self, x: Array) -> Array:
        kernel, other = self.kernel, self.find(x.shape)
        body = choose_body(kernel.rng, self.element)
        if kernel.rng.random() < 0.25:
            return kernel.elementwise([x], other, body)
        return kernel.elementwise([x, other], kernel.empty(x.shape, self.element), body)

    def pad(self, x: Array) -> Array:
        rng = self.kernel.rng
        low, high = ([rng.choice([0, 0, 1, 1, 2]) for _ in x.shape] for _ in range(2))
        body = f"tensor.yield {self.kernel.scalar(self.element)} : {self.element}"
        if rng.random() < 0.25:
            cast = "sitofp" if self.element.startswith("f") else "trunci"
            body = "%d = arith.subi %i0, %i2 : index\n%n = arith.index_cast %d : index to i64\n"
            body += f"%p = arith.{cast} %n : i64 to {self.element}\n"
            body += f"tensor.yield %p : {self.element}"
        return self.kernel.pad(x, low, high, body, rng.choice(["", "", "", "nofold"]))

    def choose_slice(self, x: Array) -> tuple[str, list[int]]:
        rng = self.kernel.rng
        offsets = [rng.randrange((size + 1) // 2) for size in x.shape]
        steps = [rng.choice([1, 1, 2]) for _ in x.shape]
        sizes = [len(range(*bounds)) for bounds in zip(offsets, x.shape, steps, strict=True)]
        return f"{offsets} {sizes} {steps}", sizes

    def extract(self, x: Array) -> Array:
        place, sizes = self.choose_slice(x)
        op = f"tensor.extract_slice {x.name}{place} : {x.type} to"
        return self.kernel.add(op, sizes, self.element)

    def insert(self, x: Array) -> Array:
        place, sizes = self.choose_slice(x)
        part = self.combine(self.find(sizes))
        op = f"tensor.insert_slice {part.name} into {x.name}{place} : {part.type} into"
        return self.kernel.add(op, x.shape, self.element)

    def concat(self, x: Array) -> Array:
        rng = self.kernel.rng
        axis = rng.randrange(3)
        parts = [x, *(rng.choice([self.combine(x), x]) for _ in range(rng.randint(1, 2)))]
        rng.shuffle(parts)
        names, types = write_list(parts).split(" : ")
        shape = [size * len(parts) if i == axis else size for i, size in enumerate(x.shape)]
        op = f"tensor.concat dim({axis}) {names} : ({types}) ->"
        return self.kernel.add(op, shape, self.element)

    def transpose(self, x: Array) -> Array:
        order = self.kernel.rng.sample(range(3), 3)
        out = self.kernel.empty([x.shape[axis] for axis in order], self.element)
        op = f"linalg.transpose ins({write_list([x])}) outs({write_list([out])})"
        return Array(self.kernel.define(f"{op} permutation = {order}"), out.shape, out.element)

    def center(self, x: Array) -> Array:
        """Reduces along one axis, and combines that with the array."""
        kernel = self.kernel
        axes = sorted(kernel.rng.sample(range(3), 2))
        kept = ",".join("ijk"[axis] for axis in axes)
        out = kernel.filled([x.shape[a] for a in axes], self.element, kernel.scalar(self.element))
        op = "maximumf" if self.element.startswith("f") else "addi"
        body = [f"%r = arith.{op} %e1, %e0 : {self.element}"]
        reduced = kernel.generic("ijk", [(x, "i,j,k"), (out, kept)], body)
        operands = [(x, "i,j,k"), (reduced, kept), (kernel.empty(x.shape, self.element), "i,j,k")]
        return kernel.generic("ijk", operands, choose_body(kernel.rng, self.element))

    def grow(self) -> list[Array]:
        """Returns the last array and one other."""
        rng = self.kernel.rng
        self.arrays.append(self.source([rng.randint(2, 6) for _ in range(3)], self.element))
        ops = [self.combine, self.combine, self.combine, self.pad, self.pad, self.extract]
        ops += [self.insert, self.concat, self.transpose, self.center]
        for op in rng.choices(ops, k=8):
            self.arrays.append(op(rng.choice([*self.arrays[-2:], self.arrays[-1]])))
        return [self.arrays[-1], rng.choice(self.arrays)]


def make_layouts(kernel: Kernel) -> list[Array]:
    return Graph(kernel, kernel.rng.choice(["i8", "i32", "f32"]), kernel.argument).grow()


def make_constants(kernel: Kernel) -> list[Array]:
    elements = kernel.rng.sample(["i8", "i16", "i32", "f32", "f64"], 3)
    return [r for element in elements for r in Graph(kernel, element, kernel.constant).grow()]


def make_quantized(kernel: Kernel) -> list[Array]:
    rng = kernel.rng
    sizes = {loop: rng.randint(2, 9) for loop in "gmnk"} | {"w": rng.randint(2, 3)}
    forms = ["m,k;k,n;m,n", "g,m,k;n,k;n,g,m", "g,m,k;g,k,n;g,m,n", "m,k,g;k,n;m,n"]
    forms += ["m+w,k;w,k,n;m,n", "m*2+w,g,k;n,g,w,k;m,g,n", "m+w*2,n;w,n;m,n"]
    *factors, written = rng.choice(forms).split(";")
    kind = rng.choice(["tensor", "tensor", "memref"])
    wide = rng.choice(["i32", "i32", "i32", "i16", "i64"])

    def get_shape(indices: str) -> list[int]:
        def reach(term: str) -> int:
            return (sizes[term[0]] - 1) * int(term[2:] or 1)

        return [1 + sum(map(reach, index.split("+"))) for index in indices.split(",")]

    def get_source(shape: list[int]) -> Array:
        if kind == "tensor" and rng.random() < 0.4:
            return kernel.constant(shape, "i8")
        return kernel.argument(shape, "i8", kind)

    operands: list[tuple[Array, str]] = []
    body = []
    for name, indices in zip("ab", factors, strict=True):
        shape, extend = get_shape(indices), f"arith.ext{rng.choice('su')}i"
        if kind == "tensor" and rng.random() < 0.3:
            # Widened by an op of its own, and then padded.
            narrow = get_source([shape[0] - 1, *shape[1:]])
            lines = [f"%r = {extend} %e0 : i8 to {wide}"]
            array = kernel.elementwise([narrow], kernel.empty(narrow.shape, wide), lines)
            padding = f"%p = arith.constant 5 : {wide}\ntensor.yield %p : {wide}"
            none = [0] * len(shape)
            operands.append((kernel.pad(array, [1, *none[1:]], none, padding), indices))
            factor = f"%e{len(operands) - 1}"
        else:
            operands.append((get_source(shape), indices))
            factor = f"%{name}_wide"
            body.append(f"{factor} = {extend} %e{len(operands) - 1} : i8 to {wide}")
        if rng.random() < 0.5:
            body.append(f"%z{name} = arith.constant {rng.choice([0, 128, -7, 300])} : {wide}")
        else:
            loop = rng.choice(written.split(","))
            operands.append((get_source([sizes[loop]]), loop))
            body.append(f"%z{name} = {extend} %e{len(operands) - 1} : i8 to {wide}")
        body.append(f"%{name} = arith.{rng.choice(['subi', 'addi'])} {factor}, %z{name} : {wide}")
    body += [f"%p = arith.muli %a, %b : {wide}", f"%r = arith.addi %p, %e{len(operands)} : {wide}"]

    if kind == "tensor" and rng.random() < 0.6:
        out = kernel.filled(get_shape(written), wide, kernel.define(f"arith.constant 0 : {wide}"))
    else:
        out = kernel.argument(get_shape(written), wide, kind)
    loops = "".join(loop for loop in sizes if loop in "".join(factors))
    result = kernel.generic(loops, [*operands, (out, written)], body)
    return [result] if kind == "tensor" else []


def make_trial(rng: Random) -> Trial:
    kind, kernel = sys.argv[1], Kernel(rng)
    makers = {"layouts": make_layouts, "constants": make_constants, "quantized": make_quantized}
    return Trial(
        kernel.write(makers[kind](kernel)),
        ["--set=hw.mesh=2x2"],
        lambda report: (report["counters"]["crossbar_macs"] > 0) == (kind == "quantized"),
    )


if __name__ == "__main__":
    sys.exit(run_seeds(make_trial))
