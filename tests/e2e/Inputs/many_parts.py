"""many_parts.py COUNT: prints a kernel that puts two tensors together from COUNT parts each."""

import sys

count = int(sys.argv[1])
rows = f"tensor<{count}x2xf32>"
columns = f"tensor<8x{2 * count}xf32>"
part = "tensor<8x2xf32>"

print(f"func.func @many_parts(%x: {part}, %s0: f32) -> ({rows}, {columns}) {{")
print(f"  %y = linalg.negf ins(%x : {part}) outs(%x : {part}) -> {part}")
for index in range(1, 2 * count):
    print(f"  %s{index} = arith.addf %s{index - 1}, %s0 : f32")
elements = ", ".join(f"%s{index}" for index in range(2 * count))
parts = ", ".join("%y" if index % 3 else "%x" for index in range(count))
print(f"  %rows = tensor.from_elements {elements} : {rows}")
print(f"  %columns = tensor.concat dim(1) {parts} : ({', '.join([part] * count)}) -> {columns}")
print(f"  return %rows, %columns : {rows}, {columns}")
print("}")
