// RUN: hilt-opt %s --quantize-products=bounds=-1,2.984375 --canonicalize --split-input-file --verify-diagnostics \
// RUN:   --fold-constants | FileCheck %s

// The range has 255 steps of 1/64, of which 64 lie below 0.
// CHECK-LABEL: func.func @activations_and_weights(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<3x1xf32>, %[[INIT:[^:]+]]:
// CHECK-DAG:     %[[WEIGHTS:.+]] = arith.constant dense<{{\[}}[127, 0, 127], [-32, 0, 127]]> : tensor<2x3xi8>
// CHECK-DAG:     %[[SCALES:.+]] = arith.constant dense<[1.562500e-02, {{.+}}, 3.125000e-02]>
// CHECK-DAG:     %[[PADDING:.+]] = arith.constant 64 : i8
// CHECK-DAG:     %[[ZERO_POINT:.+]] = arith.constant 64 : i32
// CHECK:         %[[BYTES:.+]] = linalg.generic {{.*}} ins(%[[X]] :
// CHECK:           arith.fptosi
// CHECK:         %[[PADDED:.+]] = tensor.pad %[[BYTES]]
// CHECK:           tensor.yield %[[PADDING]]
// CHECK:         %[[SUMS:.+]] = linalg.generic {{.*}} ins(%[[PADDED]], %[[WEIGHTS]] :
// CHECK:           arith.subi %{{.+}}, %[[ZERO_POINT]]
// CHECK:         linalg.generic {{.*}} ins(%[[SUMS]], %[[INIT]], %[[SCALES]] :
// expected-remark @+1 {{quantised 1 of 1 float products to int8}}
func.func @activations_and_weights(%x: tensor<3x1xf32>, %init: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %w = arith.constant dense<[[127.0, 0.0, 0x7F800000], [-32.2, 0.0, 254.0]]> : tensor<2x3xf32>
  %padded = tensor.pad %x low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    %zero = arith.constant 0.0 : f32
    tensor.yield %zero : f32
  } : tensor<3x1xf32> to tensor<3x2xf32>
  %r = linalg.matmul ins(%padded, %w : tensor<3x2xf32>, tensor<2x3xf32>) outs(%init : tensor<3x3xf32>) -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}

// -----

// expected-error @+1 {{expected 4 bounds, two for each factor that is not constant, but got 2}}
func.func @two_activations(%x: memref<4xf32>, %y: memref<4xf32>, %out: memref<f32>) {
  linalg.dot ins(%x, %y : memref<4xf32>, memref<4xf32>) outs(%out : memref<f32>)
  return
}
