"""A whole function: its fields, the graph of its applies, and the time loop around them."""

from dataclasses import replace
from itertools import count

from .bodies import INTEGER, Body
from .dice import Dice, Feature
from .grids import Domain, Extent, Field, FieldType, Read, Temp


def choose_domain(dice: Dice, points: int | None) -> Domain:
    """With a number of points, the reach is short, so that a small scratchpad holds a block."""
    rank = dice.choice([1, 2, 2, 3, 3])
    if points:
        sizes = [round(points ** (1 / rank) * dice.uniform(0.8, 1.3)) for _ in range(rank)]
        radii = [0, 1, 1] if rank == 3 else [0, 1, 2]
    else:
        is_wide = dice.takes(Feature.WIDE_RADIUS, 1)
        longest = {1: 150, 2: 28, 3: 12}[rank] // (2 if is_wide else 1)
        sizes = [round(dice.triangular(1, longest, 0.75 * longest)) for _ in range(rank)]
        radii = [0, 2, 3, 5 if rank == 3 else 9] if is_wide else [0, 1, 1, 2]

    elements = [INTEGER if dice.takes(Feature.INTEGERS) else dice.choice(["f32", "f32", "f64"])]
    if dice.takes(Feature.MIXED_ELEMENTS, 1):
        elements += ["f32", "f64", INTEGER]
    corner = [dice.randint(-5, 5) for _ in sizes]
    return Domain(
        box=[(first, first + size) for first, size in zip(corner, sizes, strict=True)],
        reach=[(-dice.choice(radii), dice.choice(radii)) for _ in sizes],
        elements=elements,
    )


def indent(lines: list[str]) -> str:
    text = ""
    depth = 0
    for line in lines:
        depth -= line.startswith("}")
        text += f"{'  ' * depth}{line}\n"
        depth += line.endswith("{")
    return text


class Program:
    def __init__(self, dice: Dice, domain: Domain) -> None:
        self.dice = dice
        self.domain = domain
        self.types: list[FieldType] = []
        self.arguments: dict[str, str] = {}
        self.lines: list[str] = []
        self.numbers = count()

    def write(self) -> str:
        if self.dice.chance(0.6):
            self.write_loop()
        else:
            self.write_step([self.add_field(is_read_only=True)], self.add_field())
        features = [f"// With {feature}." for feature in Feature if feature in self.dice.used]
        aliases = [self.define_type(each) for each in self.types]
        arguments = ", ".join(f"{name}: {type_}" for name, type_ in self.arguments.items())
        function = [f"func.func @random({arguments}) {{", *self.lines, "return", "}"]
        return indent(features + aliases + function)

    # Fields.

    def make_name(self, stem: str) -> str:
        return f"%{stem}{next(self.numbers)}"

    def add_type(self, element: str, rank: int) -> FieldType:
        self.types.append(FieldType(f"!field{len(self.types)}", element, Extent(rank)))
        return self.types[-1]

    def define_type(self, type_: FieldType) -> str:
        """Fields may be wider than their accesses need."""
        box = type_.extent.box or self.domain.box[: type_.extent.rank]
        spare = [0, 0, 0, 1, 2]
        axes = "".join(
            f"[{lower - self.dice.choice(spare)},{upper + self.dice.choice(spare)}]x"
            for lower, upper in box
        )
        return f"{type_.alias} = !stencil.field<{axes}{type_.element}>"

    def add_field(self, type_: FieldType | None = None, is_read_only: bool = False) -> Field:
        type_ = type_ or self.add_type(self.choose_element(), self.domain.rank)
        field = Field(self.make_name("field"), type_, is_read_only)
        self.arguments[field.name] = type_.alias
        return field

    def choose_element(self) -> str:
        return self.dice.choice(self.domain.elements)

    # Ops.

    def load(self, field: Field) -> Temp:
        type_ = field.type
        is_exact = field.is_read_only or type_.element == INTEGER
        temp = Temp(self.make_name("load"), type_.element, type_.extent, is_exact)
        self.lines.append(f"{temp.name} = stencil.load {field.name} : {type_.alias} -> {temp.type}")
        return temp

    def store(self, temp: Temp, field: Field | None = None) -> None:
        field = field or self.add_field(self.add_type(temp.element, temp.extent.rank))
        box = list(self.domain.box)
        if self.dice.takes(Feature.PARTIAL_STORE):
            for axis in self.dice.choices(range(len(box)), k=2):
                lower, upper = sorted(self.dice.sample(range(box[axis][0], box[axis][1] + 1), 2))
                box[axis] = (lower, upper)
        temp.extent.require(box)
        field.type.extent.require(box)
        corners = ", ".join(str(list(corner)) for corner in zip(*box, strict=True))
        types = f"{temp.type} to {field.type.alias}"
        self.lines.append(f"stencil.store {temp.name} to {field.name}(<{corners}>) : {types}")

    def define(self, op: str, elements: list[str], extent: Extent) -> list[Temp]:
        """Starts the line of an op; `{types}` in it stands for the types of its results."""
        results = [Temp(self.make_name("t"), each, extent, each == INTEGER) for each in elements]
        names = ", ".join(result.name for result in results)
        types = ", ".join(result.type for result in results)
        self.lines.append(f"{names} = {op.replace('{types}', types)}")
        return results

    def apply(
        self, elements: list[str], inputs: list[Temp], others: list[Temp], is_last: bool = False
    ) -> list[Temp]:
        """Reads all inputs, and perhaps others. Only what is never accessed may be absent."""
        extent = Extent(max(temp.extent.rank for temp in inputs))
        body = Body(self.dice, self.domain, extent, inputs + others)
        body.write(elements, inputs, may_be_absent=is_last)
        self.arguments |= {f"%scalar_{type_}": type_ for type_ in body.scalar_types}
        operands = ", ".join(
            f"{inner.name} = {outer.name} : {outer.type}" for outer, inner in body.operands.items()
        )
        results = self.define(f"stencil.apply({operands}) -> ({{types}}) {{", elements, extent)
        self.lines += [*body.lines, "}"]
        return results

    def combine(self, lower: list[Temp], upper: list[Temp]) -> list[Temp]:
        axes = list(range(self.domain.rank))
        reads = [Read(side[0].extent, axes, [0] * len(axes)) for side in (lower, upper)]
        axis = self.dice.choice(axes)
        first, last = self.domain.box[axis]
        op = f"stencil.combine {axis} at {self.dice.randint(min(first + 1, last - 1), last - 1)}"
        for label, side in {"lower": lower, "upper": upper}.items():
            names = ", ".join(temp.name for temp in side)
            op += f" {label} = ({names} : {', '.join(temp.type for temp in side)})"
        elements = [temp.element for temp in lower]
        return self.define(f"{op} : {{types}}", elements, Extent(len(axes), reads=reads))

    def buffer(self, temp: Temp) -> Temp:
        op = f"stencil.buffer {temp.name} : {temp.type} -> {temp.type}"
        return self.define(op, [temp.element], temp.extent)[0]

    # The graph.

    def compute(
        self, element: str, inputs: list[Temp], others: list[Temp], is_last: bool = False
    ) -> list[Temp]:
        """An apply, or a combine of up to three. The first result has the element type given."""
        elements = [element]
        while len(elements) < 3 and self.dice.takes(Feature.SEVERAL_RESULTS, 0.35):
            elements.append(self.choose_element())
        results = self.apply(elements, inputs, others, is_last)
        for probability in (0.35, 0.1):
            if self.dice.takes(Feature.COMBINE, probability):
                sides = [results, self.apply(elements, inputs, others, is_last)]
                results = self.combine(*self.dice.sample(sides, 2))
        return [self.buffer(each) if self.dice.takes(Feature.BUFFER) else each for each in results]

    def load_coefficients(self) -> list[Temp]:
        temps = []
        if self.dice.takes(Feature.READ_ONLY, 0.8):
            temps.append(self.load(self.add_field(is_read_only=True)))
        for probability in (0.9, 0.3):
            if self.domain.rank > 1 and self.dice.takes(Feature.LOWER_RANK, probability):
                type_ = self.add_type(
                    self.choose_element(), self.dice.randrange(1, self.domain.rank)
                )
                temps.append(self.load(self.add_field(type_, is_read_only=True)))
                if self.dice.takes(Feature.LOWER_RANK_APPLY):
                    temps[-1:] = self.apply([self.choose_element()], temps[-1:], [])
        return temps

    def write_stage(self, sources: list[Field], destination: Field) -> None:
        """Loads, a graph of applies in which every result is used, and stores."""
        inputs = [self.load(field) for field in sources] + self.load_coefficients()
        if self.dice.takes(Feature.IN_PLACE_SHIFTED, 0.4):
            inputs.append(self.load(destination))
        elif self.dice.takes(Feature.IN_PLACE):
            inputs.append(replace(self.load(destination), is_pointwise=True))

        earlier: list[Temp] = []
        for probability in (0.7, 0.3):
            is_diamond = self.dice.takes(Feature.DIAMOND, probability / 2)
            if not is_diamond and not self.dice.takes(Feature.CHAIN, probability):
                break
            results = []
            for _ in range(2 if is_diamond else 1):
                results += self.compute(self.choose_element(), inputs, earlier)
            for temp in results:
                if self.dice.takes(Feature.STORED_INTERMEDIATE):
                    self.store(temp)
            earlier += [temp for temp in inputs if self.dice.chance(0.5)]
            inputs = results

        first, *others = self.compute(destination.type.element, inputs, earlier, is_last=True)
        self.store(first, destination)
        for temp in others:
            self.store(temp)

    def write_step(self, sources: list[Field], destination: Field) -> None:
        self.write_stage(sources, destination)
        if self.dice.takes(Feature.TWO_STAGES, 0.4):
            writable = [field for field in sources if not field.is_read_only]
            self.write_stage([destination], self.dice.choice([*writable, None]) or self.add_field())

    def write_loop(self) -> None:
        type_ = self.add_type(self.domain.elements[0], self.domain.rank)
        num_fields = 3 if self.dice.takes(Feature.THREE_FIELDS, 0.8) else 2
        initial = [self.add_field(type_) for _ in range(num_fields)]
        rotating = [Field(self.make_name("now"), type_) for _ in initial]

        self.lines += ["%c0 = arith.constant 0 : index", "%c1 = arith.constant 1 : index"]
        if self.dice.takes(Feature.STEPS_ARGUMENT):
            self.arguments["%steps"] = "index"
        else:
            steps = self.dice.choice([0, 1, 2, 2, 3, 3, 4, 5])
            self.lines.append(f"%steps = arith.constant {steps} : index")

        pairs = ", ".join(f"{a.name} = {b.name}" for a, b in zip(rotating, initial, strict=True))
        types = ", ".join([type_.alias] * num_fields)
        self.lines.append(
            f"%last:{num_fields} = scf.for %step = %c0 to %steps step %c1"
            f" iter_args({pairs}) -> ({types}) {{"
        )
        self.write_step(rotating[:-1], rotating[-1])
        rotated = ", ".join(field.name for field in rotating[-1:] + rotating[:-1])
        self.lines += [f"scf.yield {rotated} : {types}", "}"]


def write_program(dice: Dice, points: int | None = None) -> str:
    """A program on a small domain, or on about that many points."""
    return Program(dice, choose_domain(dice, points)).write()
