#!/bin/sh
# make_case.sh FOLDER: a case of accumulate.mlir that passes.
set -e
here=$(dirname "$0")
mkdir -p "$1"
cp "$here/accumulate.mlir" "$1/kernel.mlir"
python3 "$here/write_npy.py" "$1/in_0.npy" f4 3 1 2 3
python3 "$here/write_npy.py" "$1/in_1.npy" f4 3 10 20 30
python3 "$here/write_npy.py" "$1/out_1.npy" f4 3 11 22 33
python3 "$here/write_npy.py" "$1/result_0.npy" f4 "" 1
