// RUN: hilt-opt %s --schedule-sparse-loops | FileCheck %s

!pairs = tensor<4x8xindex, #sparse_tensor.encoding<{map = (i, j) -> (j floordiv 2 : compressed, i : compressed, j mod 2 : dense)}>>
#same = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func.func @a_column_is_made_of_its_levels(
// CHECK-NOT:     hilt.counter
// CHECK:         ^bb0(%[[X:[^:]+]]: index, %{{[^:]+}}: index):
// CHECK:           %[[PAIR:.+]] = linalg.index 0
// CHECK:           %[[WITHIN:.+]] = linalg.index 2
// CHECK:           %[[FIRST:.+]] = arith.muli %[[PAIR]], %c2
// CHECK:           %[[COLUMN:.+]] = arith.addi %[[FIRST]], %[[WITHIN]]
// CHECK:           arith.muli %[[X]], %[[COLUMN]]
func.func @a_column_is_made_of_its_levels(%a: !pairs, %d: tensor<4x8xindex>) -> tensor<4x8xindex> {
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : !pairs) outs(%d : tensor<4x8xindex>) {
  ^bb0(%x: index, %unused: index):
    %j = linalg.index 1 : index
    %y = arith.muli %x, %j : index
    linalg.yield %y : index
  } -> tensor<4x8xindex>
  return %r : tensor<4x8xindex>
}
