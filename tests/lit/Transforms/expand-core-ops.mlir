// RUN: hilt-opt %s --expand-core-ops | FileCheck %s

// CHECK-LABEL: func.func @only_functions_without_an_intrinsic_are_called(
// CHECK:         call @expm1f(
// CHECK:         math.sqrt
func.func @only_functions_without_an_intrinsic_are_called(%x: f32) -> (f32, f32) {
  %a = math.expm1 %x : f32
  %b = math.sqrt %x : f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: func.func @vectors_become_one_dimensional(
// CHECK-COUNT-2: vector.reduction <add>, {{.+}} : vector<3xf32>
func.func @vectors_become_one_dimensional(%x: vector<2x3xf32>, %start: vector<2xf32>) -> vector<2xf32> {
  %r = vector.multi_reduction <add>, %x, %start [1] : vector<2x3xf32> to vector<2xf32>
  return %r : vector<2xf32>
}

// CHECK-LABEL: func.func @only_many_masked_lanes_become_a_loop(
// CHECK:         scf.for
// CHECK:           scf.if
// CHECK:         scf.for
// CHECK:           scf.if
// CHECK:         vector.maskedstore {{.*}} vector<8xf32>
func.func @only_many_masked_lanes_become_a_loop(%m: memref<32xf32>, %i: index, %many: vector<9xi1>,
    %few: vector<8xi1>, %long: vector<9xf32>, %short: vector<8xf32>) {
  %v = vector.maskedload %m[%i], %many, %long : memref<32xf32>, vector<9xi1>, vector<9xf32> into vector<9xf32>
  vector.maskedstore %m[%i], %many, %v : memref<32xf32>, vector<9xi1>, vector<9xf32>
  vector.maskedstore %m[%i], %few, %short : memref<32xf32>, vector<8xi1>, vector<8xf32>
  return
}
