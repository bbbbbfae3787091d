// RUN: hilt-opt %s --normalize-sparse-ops --sparse-reinterpret-map --sparsification --mend-slice-filters \
// RUN:   | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

// CHECK-LABEL: func.func @entries_before_a_slice_are_skipped(
// CHECK:         %[[OFFSET:.+]] = arith.constant 5 : index
// CHECK:         %[[SIZE:.+]] = arith.constant 3 : index
// CHECK:         scf.while
// CHECK:         %[[COLUMN:.+]] = memref.load
// CHECK:         %[[NOT_BEHIND:.+]] = arith.cmpi ult, %{{.+}}, %[[SIZE]]
// CHECK-NEXT:    %[[BEFORE:.+]] = arith.cmpi ult, %[[COLUMN]], %[[OFFSET]]
// CHECK-NEXT:    arith.ori %[[NOT_BEHIND]], %[[BEFORE]]
// CHECK:         scf.condition
func.func @entries_before_a_slice_are_skipped(%a: tensor<8x16xf32, #csr>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %part = tensor.extract_slice %a[0, 5] [8, 3] [1, 2] : tensor<8x16xf32, #csr> to tensor<8x3xf32, #csr>
  %r = linalg.reduce { arith.addf } ins(%part : tensor<8x3xf32, #csr>) outs(%y : tensor<8xf32>) dimensions = [1]
  return %r : tensor<8xf32>
}
