"""write_npy.py FILE DTYPE SHAPE VALUE...: for example, `a.npy f4 2,1 0.5 7`."""

import struct
import sys
from ast import literal_eval
from pathlib import Path

CODES = {"i1": "b", "u1": "B", "i4": "i", "i8": "q", "f4": "f", "f8": "d"}

path, dtype, sizes, *values = sys.argv[1:]
shape = tuple(int(size) for size in sizes.split(",") if size)
header = repr({"descr": f"<{dtype}", "fortran_order": False, "shape": shape}).encode() + b"\n"
data = struct.pack(f"<{len(values)}{CODES[dtype]}", *map(literal_eval, values))
Path(path).write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data)
