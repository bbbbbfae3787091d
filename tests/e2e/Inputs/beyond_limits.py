"""Writes the binary and the deeply nested files of limits.test into the working folder."""

import struct
from pathlib import Path

DEPTH = 100_000
SIDE = 10**6
FLOAT = 1


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | bytes) -> bytes:
    """One field of a protobuf message."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def tensor(side: int, data: bytes = b"") -> bytes:
    """A square TensorProto called x."""
    return 2 * field(1, side) + field(2, FLOAT) + field(8, b"x") + field(9, data)


def graph_input(side: int) -> bytes:
    """A square ValueInfoProto called x."""
    shape = 2 * field(1, field(1, side))
    return field(11, field(1, b"x") + field(2, field(1, field(1, FLOAT) + field(2, shape))))


def model(definition: bytes) -> bytes:
    """A ModelProto whose output is the x that `definition` gives."""
    return field(7, definition + field(12, field(1, b"x")))


def nested_model() -> bytes:
    """A graph has a node, which has an attribute, which has a graph, and so on."""
    heads: list[bytes] = []
    size = 0
    for number in [6, 5, 1] * (DEPTH // 3) + [7]:
        heads.append(varint(number << 3 | 2) + varint(size))
        size += len(heads[-1])
    return b"".join(reversed(heads))


def npy(shape: str, data: bytes = b"") -> bytes:
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}".encode()
    return b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header + data


files: dict[str, str | bytes] = {
    "huge.npy": npy(str((SIDE, SIDE))),
    "huge.pb": tensor(SIDE),
    "huge-weights.onnx": model(field(5, tensor(SIDE))),
    "huge-input.onnx": model(graph_input(SIDE)),
    "cut.npy": npy("(2, 2)", bytes(16))[:-1],
    "cut.pb": tensor(2, bytes(16))[:-1],
    "cut.onnx": model(graph_input(2))[:-1],
    "deep.npy": npy("(" * DEPTH),
    "deep.onnx": nested_model(),
    "deep.txtpb": "graph {" + "node { attribute { g {" * DEPTH,
    "deep-array.toml": "a = " + "[" * DEPTH,
    "deep-table.toml": "a = " + "{a = " * DEPTH,
    "deep-key.toml": "a." * DEPTH + "a = 1",
    "deep-constraint.toml": f"[[workload]]\nkernel = 'add.mlir'\nconstraints = ['{'(' * DEPTH}']",
    "deep.setting": "hw.lanes=" + "(" * DEPTH,
}
for name, bracket in {"round": "(", "square": "[", "curly": "{a = ", "angle": "tuple<"}.items():
    files[f"deep-{name}.mlir"] = "#a = " + bracket * DEPTH
files["deep-alias.mlir"] = "#a0 = []\n" + "".join(f"#a{i + 1} =\n [#a{i}]\n" for i in range(DEPTH))
files["wide-alias.mlir"] = "!t0 = i8\n" + "".join(
    f"!t{i + 1} = tuple<!t{i}, !t{i}>\n" for i in range(100)
)
files["square.mtx"] = (
    "%%MatrixMarket matrix coordinate real general\n200000000 200000000 1\n1 1 1\n"
)
for name, contents in files.items():
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)

# A gigabyte that takes no room on the disk.
with Path("large.npy").open("wb") as large:
    large.truncate(large.write(npy("(250000000,)")) + 1_000_000_000)
