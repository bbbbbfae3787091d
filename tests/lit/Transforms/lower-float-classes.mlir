// RUN: hilt-opt %s --lower-float-classes | FileCheck %s

// CHECK-LABEL: func.func @a_normal_number_lies_between_two_bounds(
// CHECK-SAME:    %[[X:[^:]+]]: vector<4xf32>
// CHECK:         %[[MAGNITUDE:.+]] = math.absf %[[X]]
// CHECK:         %[[LEAST:.+]] = arith.constant dense<1.17549435E-38>
// CHECK:         %[[LARGE:.+]] = arith.cmpf oge, %[[MAGNITUDE]], %[[LEAST]]
// CHECK:         %[[LARGEST:.+]] = arith.constant dense<3.40282347E+38>
// CHECK:         %[[FINITE:.+]] = arith.cmpf ole, %[[MAGNITUDE]], %[[LARGEST]]
// CHECK:         %[[NORMAL:.+]] = arith.andi %[[LARGE]], %[[FINITE]]
// CHECK:         return %[[NORMAL]]
func.func @a_normal_number_lies_between_two_bounds(%x: vector<4xf32>) -> vector<4xi1> {
  %normal = math.isnormal %x : vector<4xf32>
  return %normal : vector<4xi1>
}

// CHECK-LABEL: func.func @isinf_is_lowered_but_isnan_stays(
// CHECK-SAME:    %[[X:[^:]+]]: f64
// CHECK:         %[[MAGNITUDE:.+]] = math.absf %[[X]]
// CHECK:         %[[LARGEST:.+]] = arith.constant 1.7976931348623157E+308
// CHECK:         %[[INF:.+]] = arith.cmpf ogt, %[[MAGNITUDE]], %[[LARGEST]]
// CHECK:         %[[NAN:.+]] = math.isnan %[[X]]
// CHECK:         return %[[INF]], %[[NAN]]
func.func @isinf_is_lowered_but_isnan_stays(%x: f64) -> (i1, i1) {
  %inf = math.isinf %x : f64
  %nan = math.isnan %x : f64
  return %inf, %nan : i1, i1
}
