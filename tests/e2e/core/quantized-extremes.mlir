// Two factors that are not constant, on memrefs and in a loop, one with a NaN and both infinities.
// Those do not enter its range, which is -1 to 2 whatever the inputs are.
// RUN: hilt run %s --quantize int8 2>&1 | FileCheck %s
// RUN: hilt compile %s --quantize int8 --stop-after specialize | FileCheck %s --check-prefix=ZERO-POINT
// ZERO-POINT: arith.constant 85 : i32
// CHECK: quantised 1 of 1 float products
// CHECK: pass
// CHECK: crossbar_macs 240

memref.global constant @extremes : memref<5xf32> = dense<[0x7FC00000, 0x7F800000, 0xFF800000, -1.0, 2.0]>

func.func @extremes_saturate(%w: memref<16x5xf32>, %sums: memref<16xf32>) {
  %constant = memref.get_global @extremes : memref<5xf32>
  %x = memref.alloc() : memref<5xf32>
  memref.copy %constant, %x : memref<5xf32> to memref<5xf32>
  affine.for %i = 0 to 3 {
    linalg.matvec ins(%w, %x : memref<16x5xf32>, memref<5xf32>) outs(%sums : memref<16xf32>)
  }
  return
}
