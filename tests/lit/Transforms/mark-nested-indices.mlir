// RUN: hilt-opt %s --mark-nested-indices --cse | FileCheck %s

// CHECK-LABEL: func.func @indices_of_nested_ops_stay_apart(
// CHECK:         %[[OUTER:.+]] = linalg.index 0 : index
// CHECK:         %[[INNER:.+]] = linalg.index 0 {hilt.depth = 1 : index}
// CHECK-NEXT:    arith.subi %[[OUTER]], %[[INNER]]
#each = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
func.func @indices_of_nested_ops_stay_apart(%a: memref<4xindex>, %b: memref<4xindex>) {
  linalg.generic #each outs(%a : memref<4xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    linalg.generic #each outs(%b : memref<4xindex>) {
    ^bb0(%y: index):
      %j = linalg.index 0 : index
      %difference = arith.subi %i, %j : index
      linalg.yield %difference : index
    }
    linalg.yield %i : index
  }
  return
}
