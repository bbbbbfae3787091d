"""show_npy.py FILE...: prints the dtype, the shape and the values of each."""

import struct
import sys
from ast import literal_eval
from pathlib import Path

CODES = {"i1": "b", "u1": "B", "i4": "i", "i8": "q", "f4": "f", "f8": "d"}
PREFIX_BYTES = 10

for path in sys.argv[1:]:
    text, data = Path(path).read_bytes()[PREFIX_BYTES:].split(b"\n", 1)
    header = literal_eval(text.decode())
    dtype = header["descr"][1:]
    print(dtype, header["shape"], *(value for (value,) in struct.iter_unpack(CODES[dtype], data)))
