// RUN: hilt-opt %s --probe-ranges | FileCheck %s
// RUN: hilt-opt %s --quantize-products=bounds=0,0 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: hilt-opt %s --quantize-products=bounds=inf,-inf 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not hilt-opt %s --quantize-products=bounds=0,inf 2>&1 | FileCheck %s --check-prefix=INFINITE
// ZERO: remark: a factor had no finite value but 0 in calibration, so its scale is 1
// INFINITE: error: the range of a factor is not finite in f32

// CHECK-LABEL: func.func @weights_are_not_probed(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<2xf32>, {{.*}}) -> memref<2xf32> {
// CHECK:         %[[RANGE:.+]] = memref.alloc() : memref<2xf32>
// CHECK:         scf.for
// CHECK:           linalg.generic {{.*}} ins(%[[X]] :
// CHECK:           arith.minimumf
// CHECK:           memref.store %{{.+}}, %[[RANGE]]
// CHECK:           linalg.generic {{.*}} ins(%[[X]] :
// CHECK:           memref.store %{{.+}}, %[[RANGE]]
// CHECK:         return %[[RANGE]]
func.func @weights_are_not_probed(%x: tensor<2xf32>, %init: tensor<f32>, %n: index) -> tensor<f32> {
  %w = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %init) -> tensor<f32> {
    %next = linalg.dot ins(%x, %w : tensor<2xf32>, tensor<2xf32>) outs(%sum : tensor<f32>) -> tensor<f32>
    scf.yield %next : tensor<f32>
  }
  return %r : tensor<f32>
}
