// RUN: hilt-opt %s --prepare-tensors --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @only_a_destination_is_filled(
// CHECK-SAME:    %[[A:[^:]+]]: tensor<4x4xi32> {bufferization.writable = false}, %{{[^:]+}}: memref<4xi32>)
// CHECK-DAG:     %[[SPLAT:.+]] = arith.constant dense<7>
// CHECK-DAG:     %[[SEVEN:.+]] = arith.constant 7 :
// CHECK:         %[[FILL:.+]] = linalg.fill ins(%[[SEVEN]] :
// CHECK:         linalg.matmul ins(%[[A]], %[[SPLAT]] : {{.*}}) outs(%[[FILL]] :
func.func @only_a_destination_is_filled(%a: tensor<4x4xi32>, %m: memref<4xi32>) -> tensor<4x4xi32> {
  %splat = arith.constant dense<7> : tensor<4x4xi32>
  %r = linalg.matmul ins(%a, %splat : tensor<4x4xi32>, tensor<4x4xi32>) outs(%splat : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %r : tensor<4x4xi32>
}

// -----

// CHECK-LABEL: func.func @overwritten_destination_is_not_filled(
// CHECK-NEXT:    %[[EMPTY:.+]] = tensor.empty()
// CHECK-NEXT:    linalg.exp {{.*}} outs(%[[EMPTY]] :
func.func @overwritten_destination_is_not_filled(%x: tensor<4xf32>) -> tensor<4xf32> {
  %splat = arith.constant dense<0.0> : tensor<4xf32>
  %r = linalg.exp ins(%x : tensor<4xf32>) outs(%splat : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @pack_is_decomposed(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<7x2xf32>
// CHECK:         %[[FILL:.+]] = linalg.fill
// CHECK:         tensor.insert_slice %[[X]] into %[[FILL]]
// CHECK:         linalg.transpose
func.func @pack_is_decomposed(%x: tensor<7x2xf32>, %padding: f32) -> tensor<2x2x4xf32> {
  %empty = tensor.empty() : tensor<2x2x4xf32>
  %r = linalg.pack %x padding_value(%padding : f32) inner_dims_pos = [0] inner_tiles = [4] into %empty
      : tensor<7x2xf32> -> tensor<2x2x4xf32>
  return %r : tensor<2x2x4xf32>
}

// -----

func.func @unsupported(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{'tosa.abs' on tensors is not supported}}
  %r = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @large_and_written_splats_are_filled(
// CHECK-DAG:     %[[SMALL:.+]] = arith.constant dense<1> : tensor<8xi32>
// CHECK-DAG:     %[[LARGE:.+]] = linalg.fill {{.*}} -> tensor<1000000xi32>
// CHECK-DAG:     %[[START:.+]] = linalg.fill {{.*}} -> tensor<8xi32>
// CHECK:         %[[WRITTEN:.+]] = tensor.insert_slice %{{.+}} into %[[START]]
// CHECK:         return %[[LARGE]], %[[SMALL]], %[[WRITTEN]]
func.func @large_and_written_splats_are_filled(%x: tensor<2xi32>) -> (tensor<1000000xi32>, tensor<8xi32>, tensor<8xi32>) {
  %large = arith.constant dense<1> : tensor<1000000xi32>
  %small = arith.constant dense<1> : tensor<8xi32>
  %written = tensor.insert_slice %x into %small[1] [2] [1] : tensor<2xi32> into tensor<8xi32>
  return %large, %small, %written : tensor<1000000xi32>, tensor<8xi32>, tensor<8xi32>
}

// -----

// CHECK-LABEL: func.func @any_constant_may_pad(
// CHECK:         %[[PADDING:.+]] = complex.constant
// CHECK:         linalg.fill ins(%[[PADDING]] :
func.func @any_constant_may_pad(%x: tensor<2xcomplex<f32>>) -> f32 {
  %padded = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    %padding = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
    tensor.yield %padding : complex<f32>
  } : tensor<2xcomplex<f32>> to tensor<3xcomplex<f32>>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %padded[%c0] : tensor<3xcomplex<f32>>
  %real = complex.re %first : complex<f32>
  return %real : f32
}
