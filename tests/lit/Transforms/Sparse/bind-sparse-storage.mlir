// RUN: hilt-opt %s --sparse-tensor-codegen --bind-sparse-storage --canonicalize --split-input-file \
// RUN:   --verify-diagnostics | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!csr = tensor<8x6xf32, #csr>

// CHECK-LABEL: func.func @arrays_get_their_lengths(
// CHECK-SAME:    memref<9xindex> {hilt.positions = 10 : i64}, %{{[^:]+}}: memref<10xindex>, %{{[^:]+}}: memref<10xf32>)
// CHECK-SAME:    -> (index, memref<?xindex>, memref<?xindex>, memref<?xf32>, memref<2xindex>)
// CHECK:         %[[ENTRIES:.+]] = arith.constant 10 : index
// CHECK:         return %[[ENTRIES]],
func.func @arrays_get_their_lengths(%a: !csr) -> (index, !csr)
    attributes {hilt.sparse_inputs = [{argument = 0, sizes = array<i64: 8, 6>, lengths = array<i64: 9, 10, 10>,
        positions = array<i64: 8, 10>, prefixes = array<i64: 7, 10>, indices = array<i64: 7, 5>}]} {
  %n = sparse_tensor.number_of_entries %a : !csr
  return %n, %a : index, !csr
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// expected-error @below {{has 1 sparse arguments, but describes 0}}
func.func @undescribed(%a: tensor<8x6xf32, #csr>) {
  return
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// expected-error @below {{has 1 sparse arguments, but describes 0}}
func.func @described_without_a_number(%a: tensor<8x6xf32, #csr>)
    attributes {hilt.sparse_inputs = [7, {sizes = array<i64: 8, 6>}]} {
  return
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// expected-error @below {{expected the sparse input to have sizes and positions for 2 levels, and 3 lengths}}
func.func @described_in_part(%a: tensor<8x6xf32, #csr>)
    attributes {hilt.sparse_inputs = [{argument = 0, sizes = array<i64: 8, 6>}]} {
  return
}
