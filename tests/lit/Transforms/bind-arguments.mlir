// RUN: hilt-opt %s --bind-arguments --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-DAG:   memref.global @hilt_argument_0 : memref<f32>
// CHECK-DAG:   memref.global @hilt_argument_1 : memref<3xf32>
// CHECK-LABEL: func.func @hilt_main() {
// CHECK-DAG:     %[[CELL:.+]] = memref.get_global @hilt_argument_0
// CHECK-DAG:     %[[VALUE:.+]] = memref.load %[[CELL]][]
// CHECK-DAG:     %[[STORAGE:.+]] = memref.get_global @hilt_argument_1
// CHECK-DAG:     %[[OPEN:.+]] = memref.cast %[[STORAGE]]
// CHECK:         linalg.fill ins(%[[VALUE]] : f32) outs(%[[OPEN]] :
func.func @arguments(%value: f32, %m: memref<?xf32> {hilt.shape = array<i64: 3>}) {
  linalg.fill ins(%value : f32) outs(%m : memref<?xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @hilt_main() {
// CHECK:         %[[X:.+]] = memref.get_global @hilt_argument_0
// CHECK:         %[[VIEW:.+]] = memref.subview
// CHECK-NOT:     linalg.copy
// CHECK:         %[[ADDRESS:.+]] = memref.extract_aligned_pointer_as_index %[[X]]
// CHECK:         %[[SIZE:.+]] = arith.constant 8
// CHECK:         %[[RECORD:.+]] = memref.get_global @hilt_result_0 : memref<2xindex>
// CHECK:         memref.store %[[ADDRESS]], %[[RECORD]]
// CHECK:         memref.store %[[SIZE]], %[[RECORD]]
// CHECK:         linalg.copy ins(%[[VIEW]] : {{.*}}) outs(%[[COPY:.+]] :
// CHECK:         memref.extract_aligned_pointer_as_index %[[COPY]]
// CHECK:         return{{$}}
func.func @only_a_strided_result_is_copied(%x: memref<8xi8>) -> (memref<8xi8>, memref<4xi8, strided<[2]>>) {
  %even = memref.subview %x[0] [4] [2] : memref<8xi8> to memref<4xi8, strided<[2]>>
  return %x, %even : memref<8xi8>, memref<4xi8, strided<[2]>>
}

// -----

// expected-error @+1 {{expected a scalar or a memref of known shape, but got 'memref<?xf32>'}}
func.func @open_shape(%m: memref<?xf32>) { return }

// -----

// expected-error @+1 {{the input is 'memref<3xf32>', but the kernel uses it as 'memref<4xf32>'}}
func.func @other_shape(%m: memref<4xf32> {hilt.shape = array<i64: 3>}) { return }

// -----

// expected-error @+1 {{expected a scalar or a memref as a result, but got 'tensor<2xf32>'}}
func.func @tensor_result() -> tensor<2xf32> {
  %empty = tensor.empty() : tensor<2xf32>
  return %empty : tensor<2xf32>
}
