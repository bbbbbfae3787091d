// RUN: hilt-opt %s --split-input-file --device-expand-ops | FileCheck %s
// RUN: hilt-opt %s --split-input-file --device-expand-ops=max-ops=1 2> %t \
// RUN:   | FileCheck %s --check-prefix=FULL
// RUN: FileCheck %s --check-prefix=REMARK --input-file=%t
// RUN: hilt-opt %s --split-input-file --device-expand-ops --device-vectorize --verify-diagnostics \
// RUN:   -o /dev/null

// tests/e2e/lane-ops.test checks what each expansion computes.

!row = memref<8xf32, #device.scratchpad>
#all = affine_map<(i) -> (i)>
#map = {indexing_maps = [#all, #all], iterator_types = ["parallel"]}

// CHECK-LABEL: func.func @only_a_function_of_a_varying_value_is_expanded(
// CHECK:         math.exp
// CHECK:         linalg.generic
// CHECK-NOT:       math.exp
// CHECK:           math.fma
// CHECK-NOT:       math.exp
// REMARK:      remark: not all ops of this body are expanded for the lanes
// FULL:          linalg.generic
// FULL:            math.exp
func.func @only_a_function_of_a_varying_value_is_expanded(%a: !row, %b: !row, %w: f32) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = math.exp %w : f32
      %1 = math.exp %x : f32
      %2 = arith.addf %0, %1 : f32
      linalg.yield %2 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @a_named_op_becomes_generic_but_only_in_a_launch(
// CHECK:         linalg.tanh
// CHECK:         device.launch
// CHECK:           linalg.generic
// CHECK-NOT:         tanh
// CHECK:           linalg.add
func.func @a_named_op_becomes_generic_but_only_in_a_launch(%a: !row) {
  linalg.tanh ins(%a : !row) outs(%a : !row)
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.tanh ins(%a : !row) outs(%a : !row)
    linalg.add ins(%a, %a : !row, !row) outs(%a : !row)
  }
  return
}

// -----

!row = memref<8xf64, #device.scratchpad>
#all = affine_map<(i) -> (i)>
#map = {indexing_maps = [#all, #all], iterator_types = ["parallel"]}

// CHECK-LABEL: func.func @a_power_of_an_f64_needs_a_simple_exponent(
// CHECK:         ^bb0(%[[X:[^:]+]]: f64,
// CHECK-NEXT:      %[[SQUARE:.+]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT:      %[[CUBE:.+]] = arith.mulf %[[X]], %[[SQUARE]]
// CHECK-NEXT:      math.powf %[[CUBE]],
func.func @a_power_of_an_f64_needs_a_simple_exponent(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f64, %old: f64):
      %three = arith.constant 3.0 : f64
      %fifth = arith.constant 0.2 : f64
      %0 = math.powf %x, %three : f64
      // expected-remark @below {{math.powf runs on the control core}}
      %1 = math.powf %0, %fifth : f64
      linalg.yield %1 : f64
    }
  }
  return
}

// CHECK-LABEL: func.func @an_i64_that_is_sure_to_be_small_becomes_an_f64(
// CHECK:         linalg.generic
// CHECK-NOT:       i64
// CHECK:           linalg.yield
func.func @an_i64_that_is_sure_to_be_small_becomes_an_f64(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f64, %old: f64):
      %i = linalg.index 0 : index
      %0 = arith.index_cast %i : index to i64
      %1 = arith.addi %0, %0 : i64
      %2 = arith.sitofp %1 : i64 to f64
      linalg.yield %2 : f64
    }
  }
  return
}

// CHECK-LABEL: func.func @an_i64_that_may_be_large_stays(
// CHECK:         arith.muli {{.*}} : i64
func.func @an_i64_that_may_be_large_stays(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f64, %old: f64):
      %i = linalg.index 0 : index
      // expected-remark @below {{control core}}
      %0 = arith.index_cast %i : index to i64
      // expected-remark @below {{control core}}
      %1 = arith.muli %0, %0 : i64
      // expected-remark @below {{control core}}
      %2 = arith.sitofp %1 : i64 to f64
      linalg.yield %2 : f64
    }
  }
  return
}

// -----

!row = memref<8xi32, #device.scratchpad>
#all = affine_map<(i) -> (i)>
#map = {indexing_maps = [#all, #all], iterator_types = ["parallel"]}

// CHECK-LABEL: func.func @a_remainder_by_a_power_of_two_is_a_mask(
// CHECK:         %[[C7:.+]] = arith.constant 7 : i32
// CHECK:         ^bb0(%[[X:[^:]+]]: i32,
// CHECK-NEXT:      %[[REST:.+]] = arith.andi %[[X]], %[[C7]]
// CHECK-NEXT:      linalg.yield %[[REST]]
func.func @a_remainder_by_a_power_of_two_is_a_mask(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: i32, %old: i32):
      %c8 = arith.constant 8 : i32
      %0 = arith.remui %x, %c8 : i32
      linalg.yield %0 : i32
    }
  }
  return
}

// CHECK-LABEL: func.func @only_a_varying_divisor_makes_the_lanes_divide(
// CHECK:         arith.divf
// CHECK:         linalg.generic
// CHECK-NOT:       arith.divf
// CHECK:           arith.fptosi
// CHECK:           arith.divf
func.func @only_a_varying_divisor_makes_the_lanes_divide(%a: !row, %b: !row, %k: i32) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: i32, %old: i32):
      %0 = arith.divsi %x, %k : i32
      %1 = arith.divsi %0, %old : i32
      linalg.yield %1 : i32
    }
  }
  return
}
