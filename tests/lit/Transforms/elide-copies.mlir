// RUN: hilt-opt %s --elide-copies --split-input-file | FileCheck %s

// CHECK-LABEL: func.func @target_is_written_directly(
// CHECK-NEXT:    %[[PART:.+]] = memref.subview
// CHECK-NEXT:    linalg.exp {{.*}} outs(%[[PART]] :
// CHECK-NEXT:    return
func.func @target_is_written_directly(%x: memref<4xf32>, %out: memref<8xf32>) {
  %temporary = memref.alloc() : memref<4xf32>
  linalg.exp ins(%x : memref<4xf32>) outs(%temporary : memref<4xf32>)
  %part = memref.subview %out[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  linalg.copy ins(%temporary : memref<4xf32>) outs(%part : memref<4xf32, strided<[1], offset: 2>>)
  return
}

// -----

// CHECK-LABEL: func.func @target_that_is_read_meanwhile(
// CHECK:         linalg.copy
func.func @target_that_is_read_meanwhile(%x: memref<4x4xf32>) {
  %temporary = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%x : memref<4x4xf32>) outs(%temporary : memref<4x4xf32>) permutation = [1, 0]
  linalg.copy ins(%temporary : memref<4x4xf32>) outs(%x : memref<4x4xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @only_contiguous_and_unchanged_views_are_returned(
// CHECK:         linalg.copy {{.*}} outs(%[[COLUMNS:[^ ]+]] :
// CHECK:         %[[ROWS:.+]] = memref.subview
// CHECK:         linalg.copy {{.*}} outs(%[[OLD:[^ ]+]] :
// CHECK:         return %[[ROWS]], %[[COLUMNS]], %[[OLD]]
func.func @only_contiguous_and_unchanged_views_are_returned(%x: memref<4x4xf32>, %y: memref<4xf32>, %v: f32)
    -> (memref<2x4xf32>, memref<4x2xf32>, memref<4xf32>) {
  %columns = memref.subview %x[0, 1] [4, 2] [1, 1] : memref<4x4xf32> to memref<4x2xf32, strided<[4, 1], offset: 1>>
  %b = memref.alloc() : memref<4x2xf32>
  linalg.copy ins(%columns : memref<4x2xf32, strided<[4, 1], offset: 1>>) outs(%b : memref<4x2xf32>)
  %rows = memref.subview %x[1, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32, strided<[4, 1], offset: 4>>
  %a = memref.alloc() : memref<2x4xf32>
  linalg.copy ins(%rows : memref<2x4xf32, strided<[4, 1], offset: 4>>) outs(%a : memref<2x4xf32>)
  %c = memref.alloc() : memref<4xf32>
  linalg.copy ins(%y : memref<4xf32>) outs(%c : memref<4xf32>)
  linalg.fill ins(%v : f32) outs(%y : memref<4xf32>)
  return %a, %b, %c : memref<2x4xf32>, memref<4x2xf32>, memref<4xf32>
}
