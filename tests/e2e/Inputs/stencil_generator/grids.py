"""Fields and temps. Their bounds flow back from the stores, so that no access leaves a field."""

from dataclasses import dataclass, field

# The half-open range of each axis.
Box = list[tuple[int, int]]


def join_boxes(first: Box | None, second: Box) -> Box:
    pairs = zip(first or second, second, strict=True)
    return [(min(a[0], b[0]), max(a[1], b[1])) for a, b in pairs]


@dataclass(eq=False)
class Extent:
    """The points that are needed of a field type, or of all results of one op."""

    rank: int
    box: Box | None = None
    reads: list["Read"] = field(default_factory=list)

    def require(self, box: Box) -> None:
        joined = join_boxes(self.box, box)
        if joined != self.box:
            self.box = joined
            for read in self.reads:
                read.propagate(joined)


@dataclass(frozen=True)
class Read:
    """Axis i of the source lies along `axes[i]` of its reader, and is shifted by `offset[i]`."""

    source: Extent
    axes: list[int]
    offset: list[int]

    def propagate(self, box: Box) -> None:
        shifts = zip(self.axes, self.offset, strict=True)
        self.source.require([(box[axis][0] + by, box[axis][1] + by) for axis, by in shifts])


@dataclass(frozen=True, eq=False)
class FieldType:
    alias: str
    element: str
    extent: Extent


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    is_read_only: bool = False


@dataclass(frozen=True, eq=False)
class Temp:
    name: str
    element: str
    extent: Extent
    # No rounding that hilt may reorder has touched its values.
    is_exact: bool = False
    # It may be accessed at offset zero only.
    is_pointwise: bool = False

    @property
    def type(self) -> str:
        return f"!stencil.temp<{'?x' * self.extent.rank}{self.element}>"


@dataclass(frozen=True)
class Domain:
    """Where results are stored, and the lowest and highest offset of a tap on each axis."""

    box: Box
    reach: list[tuple[int, int]]
    elements: list[str]

    @property
    def rank(self) -> int:
        return len(self.box)
