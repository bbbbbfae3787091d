// The result is the argument, which need not move, so no run could reach a bound that said it must.
// RUN: hilt run %s --json | FileCheck %s
// CHECK: "bound_cycles": 1,

!matrix = tensor<256x256xf32>

func.func @negated_twice(%x: !matrix) -> !matrix {
  %room = tensor.empty() : !matrix
  %once = linalg.negf ins(%x : !matrix) outs(%room : !matrix) -> !matrix
  %twice = linalg.negf ins(%once : !matrix) outs(%room : !matrix) -> !matrix
  return %twice : !matrix
}
