// RUN: hilt-opt %s --normalize-sparse-ops --sparse-reinterpret-map --sparsify-linalg --sparse-tensor-codegen \
// RUN:   --canonicalize --one-shot-bufferize=allow-unknown-ops --canonicalize \
// RUN:   --convert-sparse-loops-to-device="columns=2 rows=2 strict-fp" --verify-diagnostics | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!csr = tensor<8x8xf32, #csr>
!matrix = tensor<8x8xf32>
!vector = tensor<8xf32>

// CHECK-LABEL: func.func @the_cores_share_the_rows_of_a_union(
// CHECK:         device.launch
// CHECK:           scf.while
func.func @the_cores_share_the_rows_of_a_union(%a: !csr, %b: !csr, %d: !matrix) -> !matrix {
  // expected-remark @below {{a sparse loop runs on the control cores of all tiles: it merges, filters or searches coordinates}}
  %r = linalg.add ins(%a, %b : !csr, !csr) outs(%d : !matrix) -> !matrix
  return %r : !matrix
}

// CHECK-LABEL: func.func @one_core_inserts(
// CHECK-NOT:     device.launch
// CHECK:         hilt.declined = "it builds a sparse tensor, entry after entry"
func.func @one_core_inserts(%a: !csr, %b: !csr) -> !csr {
  %empty = tensor.empty() : !csr
  %r = linalg.add ins(%a, %b : !csr, !csr) outs(%empty : !csr) -> !csr
  return %r : !csr
}

// CHECK-LABEL: func.func @strict_sums_keep_their_order(
// CHECK:         device.launch
// CHECK:         hilt.declined = "sw.strict_fp keeps the order of its reduction"
func.func @strict_sums_keep_their_order(%a: !csr, %y: !vector) -> (!vector, !vector) {
  // expected-remark @below {{a sparse loop runs on the control cores of all tiles: sw.strict_fp keeps the order of its reduction}}
  %r = linalg.reduce { arith.addf } ins(%a : !csr) outs(%y : !vector) dimensions = [1]
  %s = linalg.reduce { arith.addf } ins(%a : !csr) outs(%y : !vector) dimensions = [0]
  return %r, %s : !vector, !vector
}
