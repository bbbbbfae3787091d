// RUN: hilt-opt %s --expand-growth | FileCheck %s

// CHECK-LABEL: func.func @only_arrays_that_grow_are_never_freed(
// CHECK-SAME:    %[[SIZE:[^:]+]]: index
// CHECK:         memref.alloc() : memref<4xf32>
// CHECK:         %[[OLD:.+]] = memref.alloc() {bufferization.manual_deallocation} : memref<16xf32>
// CHECK:         %[[NEW:.+]] = memref.alloc(%[[SIZE]]) {bufferization.manual_deallocation}
// CHECK:         %[[FROM:.+]] = memref.subview %[[OLD]][0] [%[[KEPT:.+]]] [1]
// CHECK:         %[[TO:.+]] = memref.subview %[[NEW]][0] [%[[KEPT]]] [1]
// CHECK:         memref.copy %[[FROM]], %[[TO]]
// CHECK:         return %[[NEW]]
func.func @only_arrays_that_grow_are_never_freed(%size: index) -> (memref<?xf32>, memref<4xf32>) {
  %other = memref.alloc() : memref<4xf32>
  %old = memref.alloc() : memref<16xf32>
  %new = memref.realloc %old(%size) : memref<16xf32> to memref<?xf32>
  return %new, %other : memref<?xf32>, memref<4xf32>
}
