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
