// RUN: hilt-opt %s --convert-core-linalg-to-loops --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

// CHECK-LABEL: func.func @launches_are_left_alone(
// CHECK:         scf.for
// CHECK:           math.exp
// CHECK:         scf.for
// CHECK:           math.sqrt
// CHECK:         device.launch
// CHECK:           linalg.abs
func.func @launches_are_left_alone(%x: memref<4xf32>) {
  linalg.exp ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  linalg.sqrt ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    %local = memref.alloc() : memref<4xf32, #device.scratchpad>
    linalg.abs ins(%local : memref<4xf32, #device.scratchpad>) outs(%local : memref<4xf32, #device.scratchpad>)
  }
  return
}

// -----

func.func @tensors_are_refused(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{cannot become loops unless it works on buffers}}
  %r = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
