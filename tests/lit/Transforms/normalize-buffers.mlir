// RUN: hilt-opt %s --normalize-buffers | FileCheck %s

// CHECK-LABEL: func.func @one_way_to_allocate_and_copy(
// CHECK-SAME:    %[[X:[^:]+]]: memref<4xf32>, %[[ANY:[^:]+]]: memref<*xf32>
// CHECK-NEXT:    %[[A:.+]] = memref.alloc()
// CHECK-NEXT:    %[[B:.+]] = memref.alloc()
// CHECK-NEXT:    linalg.copy ins(%[[X]] : {{.*}}) outs(%[[A]] :
// CHECK-NEXT:    memref.copy %[[B]], %[[ANY]]
// CHECK-NEXT:    return
func.func @one_way_to_allocate_and_copy(%x: memref<4xf32>, %any: memref<*xf32>) {
  %a = memref.alloca() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.copy %x, %a : memref<4xf32> to memref<4xf32>
  memref.copy %b, %any : memref<4xf32> to memref<*xf32>
  memref.dealloc %b : memref<4xf32>
  return
}
