// RUN: hilt-opt %s --separate-rank-reductions | FileCheck %s
// RUN: hilt-opt %s --separate-rank-reductions --expand-strided-metadata -o /dev/null

!row = memref<1x3xf32, strided<[27, 3], offset: 45>>

// CHECK-LABEL: func.func @steps_come_first(
// CHECK:         %[[STEPPED:.+]] = memref.subview %{{.+}}[1, 1, 0] [1, 1, 3] [2, 3, 3] {{.*}} to memref<1x1x3xf32
// CHECK:         memref.subview %[[STEPPED]][0, 0, 0] [1, 1, 3] [1, 1, 1] {{.*}} to memref<1x3xf32
func.func @steps_come_first(%a: memref<3x4x9xf32>) -> !row {
  %v = memref.subview %a[1, 1, 0][1, 1, 3][2, 3, 3] : memref<3x4x9xf32> to !row
  return %v : !row
}

// CHECK-LABEL: func.func @unit_steps_stay(
// CHECK-COUNT-1: memref.subview
// CHECK-NOT:     memref.subview
func.func @unit_steps_stay(%a: memref<4x9xf32>) -> memref<3xf32, strided<[1], offset: 9>> {
  %v = memref.subview %a[1, 0][1, 3][1, 1] : memref<4x9xf32> to memref<3xf32, strided<[1], offset: 9>>
  return %v : memref<3xf32, strided<[1], offset: 9>>
}
