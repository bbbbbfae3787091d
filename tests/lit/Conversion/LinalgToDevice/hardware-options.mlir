// RUN: hilt-opt %s --convert-contractions-to-device='columns=3 rows=2' | FileCheck %s
// RUN: not hilt-opt %s --convert-contractions-to-device=scratchpad-bytes=39 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FULL
// RUN: not hilt-opt %s --convert-contractions-to-device=crossbars=0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ZERO
// RUN: not hilt-opt %s --convert-copies-to-device=rows=0 2>&1 | FileCheck %s --check-prefix=ZERO

// ZERO: error: the option '{{crossbars|rows}}' must be at least 1

// CHECK-LABEL: func.func @large(
// CHECK:       device.launch 3 by 2
func.func @large(%a: memref<6144x64xi8>, %w: memref<64x3072xi8>, %c: memref<6144x3072xi32>) {
  linalg.matmul ins(%a, %w : memref<6144x64xi8>, memref<64x3072xi8>) outs(%c : memref<6144x3072xi32>)
  return
}

// CHECK-LABEL: func.func @one_sum(
// CHECK:       device.launch 1 by 1
func.func @one_sum(%a: memref<64xi8>, %w: memref<64xi8>, %c: memref<i32>) {
  // A weight, an input, the initial sum, the sums and the result, each padded to 8 bytes.
  // FULL: :[[@LINE+1]]:3: error: the smallest tiles that this product may have need 40 bytes of scratchpad, but 39 are available
  linalg.dot ins(%a, %w : memref<64xi8>, memref<64xi8>) outs(%c : memref<i32>)
  return
}
