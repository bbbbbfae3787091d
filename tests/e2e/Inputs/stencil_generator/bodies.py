"""The region of one apply.

Two rules make every mismatch a bug. Each float op maps [-1, 1] into itself with a small slope, so
no run overflows. And whatever jumps, a comparison or a conversion to an integer, sees exact values
only, so no rounding flips it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from .dice import Dice, Feature
from .grids import Domain, Extent, Read, Temp

INTEGER = "i32"
DEEPEST = 2


@dataclass(frozen=True)
class Value:
    name: str
    type: str


class Body:
    """Collects the ops of the region, and the operands that they turn out to need."""

    def __init__(self, dice: Dice, domain: Domain, extent: Extent, readable: list[Temp]) -> None:
        self.dice = dice
        self.domain = domain
        self.extent = extent
        self.readable = [temp for temp in readable if temp.extent.rank <= extent.rank]
        self.lines: list[str] = []
        self.operands: dict[Value, Value] = {}
        self.scalar_types: list[str] = []
        self.first_axes: dict[Temp, list[int]] = {}
        self.num_values = 0

    def write(self, elements: list[str], inputs: list[Temp], may_be_absent: bool) -> None:
        """Returns a value of each element type, and reads every input at least once."""
        results = []
        for n, element in enumerate(elements):
            count = self.dice.randint(1, 7 if n == 0 else 2)
            terms = [self.access(temp, element) for temp in inputs[n :: len(elements)]]
            terms += [self.make_term(element, depth=0) for _ in range(count - len(terms))]
            result = self.add_up(terms)
            if may_be_absent and self.dice.takes(Feature.ABSENT):
                result = self.make_optional(result)
            results.append(result)
        names = ", ".join(result.name for result in results)
        self.lines.append(f"stencil.return {names} : {', '.join(each.type for each in results)}")

    # Single ops.

    def emit(self, text: str, type_: str) -> Value:
        self.num_values += 1
        value = Value(f"%v{self.num_values}", type_)
        self.lines.append(f"{value.name} = {text}")
        return value

    def op(self, name: str, *operands: Value) -> Value:
        type_ = operands[-1].type
        return self.emit(f"{name} {', '.join(each.name for each in operands)} : {type_}", type_)

    def constant(self, number: float, type_: str) -> Value:
        literal = f"{number:.4f}" if type_.startswith("f") else int(number)
        return self.emit(f"arith.constant {literal} : {type_}", type_)

    def cast(self, name: str, value: Value, type_: str) -> Value:
        return self.emit(f"arith.{name} {value.name} : {value.type} to {type_}", type_)

    def scale(self, value: Value, factor: float) -> Value:
        operands = self.dice.sample([value, self.constant(factor, value.type)], 2)
        return self.op("arith.muli" if value.type == INTEGER else "arith.mulf", *operands)

    def compare(self, left: Value, right: Value) -> Value:
        if left.type.startswith("f"):
            name = f"arith.cmpf {self.dice.choice(['olt', 'ole', 'ogt', 'oge', 'ult'])}"
        else:
            name = f"arith.cmpi {self.dice.choice(['slt', 'sle', 'sgt', 'sge', 'eq', 'ne'])}"
        return self.emit(f"{name}, {left.name}, {right.name} : {left.type}", "i1")

    def branch(self, type_: str, then: Callable[[], Value], other: Callable[[], Value]) -> Value:
        result = self.emit(f"scf.if {self.make_condition().name} -> ({type_}) {{", type_)
        for make, end in ((then, "} else {"), (other, "}")):
            yielded = make()
            self.lines += [f"scf.yield {yielded.name} : {type_}", end]
        return result

    # Leaves.

    def capture(self, outer: Value) -> Value:
        return self.operands.setdefault(outer, Value(f"%u{len(self.operands)}", outer.type))

    def choose_axes(self, temp: Temp) -> list[int]:
        axes = sorted(self.dice.sample(range(self.extent.rank), temp.extent.rank))
        first = self.first_axes.setdefault(temp, axes)
        return axes if axes != first and self.dice.takes(Feature.TWO_MAPPINGS, 1) else first

    def choose_offset(self, axes: list[int]) -> list[int]:
        moved = [self.dice.choice(axes)]
        if len(axes) > 1 and self.dice.takes(Feature.DIAGONAL):
            moved = self.dice.sample(axes, self.dice.randint(2, len(axes)))
        return [self.dice.randint(*self.domain.reach[axis]) * (axis in moved) for axis in axes]

    def access(self, temp: Temp, type_: str) -> Value:
        axes = self.choose_axes(temp)
        offset = [0] * len(axes) if temp.is_pointwise else self.choose_offset(axes)
        self.extent.reads.append(Read(temp.extent, axes, offset))
        shifts = dict(zip(axes, offset, strict=True))
        place = ", ".join(str(shifts.get(axis, "_")) for axis in range(self.extent.rank))
        operand = self.capture(Value(temp.name, temp.type))
        value = self.emit(f"stencil.access {operand.name}[{place}] : {temp.type}", temp.element)
        return self.convert(value, type_, temp.is_exact)

    def convert(self, value: Value, type_: str, is_exact: bool) -> Value:
        if value.type == type_:
            return value
        if value.type == INTEGER:
            digit = self.op("arith.andi", value, self.constant(15, INTEGER))
            return self.scale(self.cast("sitofp", digit, type_), 1 / 16)
        if type_ != INTEGER:
            return self.cast("extf" if type_ == "f64" else "truncf", value, type_)
        if is_exact:
            return self.cast("fptosi", self.scale(value, 64), INTEGER)
        # No rounding takes a value from [-1, 1] to 2.
        return self.cast("extui", self.compare(value, self.constant(2, value.type)), INTEGER)

    def make_index(self) -> tuple[Value, int]:
        """A coordinate, and a number that it takes somewhere near the domain."""
        axis = self.dice.randrange(self.extent.rank)
        offset = [self.dice.randint(-1, 1) for _ in range(self.extent.rank)]
        index = self.emit(f"stencil.index {axis} <{offset}>", "index")
        return index, self.dice.randrange(*self.domain.box[axis])

    def make_leaf(self, type_: str) -> Value:
        if self.dice.takes(Feature.INDEX, 0.25):
            index = self.cast("index_cast", self.make_index()[0], INTEGER)
            return self.convert(index, type_, is_exact=True)
        if self.dice.takes(Feature.SCALAR, 0.1):
            return self.make_scalar(type_)
        usable = [temp for temp in self.readable if type_ != INTEGER or temp.is_exact]
        return self.access(self.dice.choice(usable or self.readable), type_)

    def make_scalar(self, type_: str) -> Value:
        self.scalar_types.append(type_)
        return self.capture(Value(f"%scalar_{type_}", type_))

    def make_condition(self) -> Value:
        exact = [temp for temp in self.readable if temp.is_exact]
        if exact and self.dice.chance(0.7):
            temp = self.dice.choice(exact)
            left = self.access(temp, temp.element)
            if self.dice.chance(0.5):
                return self.compare(left, self.access(temp, temp.element))
            return self.compare(left, self.constant(0, temp.element))
        index, threshold = self.make_index()
        if self.dice.chance(0.3):
            return self.compare(index, self.make_index()[0])
        return self.compare(index, self.constant(threshold, "index"))

    # Expressions.

    def add_up(self, terms: list[Value]) -> Value:
        """A weighted sum, with a weight for each term or one for all."""
        is_integer = terms[0].type == INTEGER
        is_factored = self.dice.chance(0.25)
        count = len(terms)

        def weigh(value: Value) -> Value:
            if is_integer:
                return self.scale(value, self.dice.randint(-9, 9))
            if self.dice.takes(Feature.SCALAR, 0.2):
                value = self.op("arith.mulf", value, self.make_scalar(value.type))
            return self.scale(value, self.dice.uniform(0.4, 1) / count)

        total, *others = terms if is_factored else map(weigh, terms)
        for term in others:
            name = self.dice.choice(["add", "add", "sub"]) + ("i" if is_integer else "f")
            total = self.op(f"arith.{name}", total, term)
        return weigh(total) if is_factored else total

    def make_term(self, type_: str, depth: int) -> Value:
        if depth == DEEPEST:
            return self.make_leaf(type_)
        inner = partial(self.make_term, type_, depth + 1)
        if self.dice.takes(Feature.BRANCH, 0.15):
            return self.branch(type_, inner, inner)
        if self.dice.takes(Feature.SELECT, 0.15):
            return self.make_select(inner(), inner())
        if self.dice.takes(Feature.NON_LINEAR, 0.25):
            floats = ["mulf", "mulf", "minimumf", "maximumf", "minnumf", "maxnumf"]
            integers = ["muli", "minsi", "maxsi", "andi", "ori", "xori"]
            name = self.dice.choice(integers if type_ == INTEGER else floats)
            return self.op(f"arith.{name}", inner(), inner())
        if type_ != INTEGER and self.dice.takes(Feature.DIVIDE, 0.15):
            divisor = self.op("arith.addf", inner(), self.constant(2.5, type_))
            return self.op("arith.divf", inner(), divisor)
        if type_ != INTEGER and self.dice.takes(Feature.SQUARE_ROOT, 0.15):
            half = self.scale(self.op("math.absf", inner()), 0.5)
            return self.op("math.sqrt", self.op("arith.addf", half, self.constant(0.5, type_)))
        return self.make_leaf(type_)

    def make_select(self, left: Value, right: Value) -> Value:
        """Comparing the choices is safe for rounded values too: they are equal where it flips."""
        condition = self.compare(left, right) if self.dice.chance(0.4) else self.make_condition()
        return self.op("arith.select", condition, left, right)

    def make_optional(self, value: Value) -> Value:
        type_ = f"!stencil.result<{value.type}>"
        present = partial(self.emit, f"stencil.store_result {value.name} : {type_}", type_)
        absent = partial(self.emit, f"stencil.store_result : {type_}", type_)
        then, other = self.dice.sample([present, absent], 2)
        return self.branch(type_, then, other)
