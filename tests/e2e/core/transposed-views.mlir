// A buffer lives, and may be read, for as long as a transposed view of it is used.
// RUN: hilt run %s | FileCheck %s
// CHECK: pass

func.func @transposed(%x: memref<8x8xf32>, %o: memref<8x8xf32>, %p: memref<8x8xf32>) {
  %a = memref.alloc() : memref<8x8xf32>
  %b = memref.alloc() : memref<8x8xf32>
  %t = memref.transpose %a (i, j) -> (j, i) : memref<8x8xf32> to memref<8x8xf32, strided<[1, 8]>>
  %u = memref.transpose %p (i, j) -> (j, i) : memref<8x8xf32> to memref<8x8xf32, strided<[1, 8]>>
  linalg.exp ins(%x : memref<8x8xf32>) outs(%a : memref<8x8xf32>)
  linalg.abs ins(%u : memref<8x8xf32, strided<[1, 8]>>) outs(%b : memref<8x8xf32>)
  linalg.copy ins(%b : memref<8x8xf32>) outs(%p : memref<8x8xf32>)
  linalg.add ins(%t, %p : memref<8x8xf32, strided<[1, 8]>>, memref<8x8xf32>) outs(%o : memref<8x8xf32>)
  return
}
