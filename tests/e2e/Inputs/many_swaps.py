"""Prints a kernel that may swap two buffers N times, and then subtracts one from the other."""

import sys

ROW = "memref<8xf32>"

count = int(sys.argv[1])
print(f"func.func @f(%a0: {ROW}, %b0: {ROW}, %swaps: memref<{count}xi1>, %out: {ROW}) {{")
for i in range(count):
    print(f"  %i{i} = arith.constant {i} : index")
    print(f"  %swap{i} = memref.load %swaps[%i{i}] : memref<{count}xi1>")
    print(f"  %a{i + 1} = arith.select %swap{i}, %b{i}, %a{i} : {ROW}")
    print(f"  %b{i + 1} = arith.select %swap{i}, %a{i}, %b{i} : {ROW}")
print(f"  linalg.sub ins(%a{count}, %b{count} : {ROW}, {ROW}) outs(%out : {ROW})")
print("  return\n}")
