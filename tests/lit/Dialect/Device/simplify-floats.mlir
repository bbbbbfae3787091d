// RUN: hilt-opt %s --device-simplify-floats | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: hilt-opt %s --device-simplify-floats=strict-fp \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not=math.fma

!row = memref<8xf32, #device.scratchpad>
#all = affine_map<(i) -> (i)>
#map = {indexing_maps = [#all, #all], iterator_types = ["parallel"]}

// CHECK-LABEL: func.func @a_product_joins_its_only_sum(
// CHECK:         ^bb0(%[[X:[^:]+]]: f32, %[[OLD:[^:]+]]: f32)
// FREE-NEXT:       %[[SUM:.+]] = math.fma %[[X]], %[[X]], %[[OLD]]
// FREE-NEXT:       linalg.yield %[[SUM]]
func.func @a_product_joins_its_only_sum(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.mulf %x, %x : f32
      %1 = arith.addf %0, %old : f32
      linalg.yield %1 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @a_shared_product_stays(
// CHECK-NOT:     math.fma
func.func @a_shared_product_stays(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.mulf %x, %x : f32
      %1 = arith.addf %0, %old : f32
      %2 = arith.divf %1, %0 : f32
      linalg.yield %2 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @a_difference_fuses_only_if_the_negation_is_uniform(
// FREE:          %[[MINUS:.+]] = arith.negf
// FREE:          linalg.generic
// FREE:            %[[FIRST:.+]] = math.fma %{{.+}}, %[[MINUS]],
// FREE:            arith.subf %[[FIRST]],
func.func @a_difference_fuses_only_if_the_negation_is_uniform(%a: !row, %b: !row, %w: f32) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.mulf %w, %x : f32
      %1 = arith.subf %old, %0 : f32
      %2 = arith.mulf %x, %x : f32
      %3 = arith.subf %1, %2 : f32
      linalg.yield %3 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @only_a_power_of_two_has_an_exact_reciprocal(
// CHECK-DAG:     %[[QUARTER:.+]] = arith.constant 2.5{{0*}}e-01
// FREE-DAG:      %[[FIFTH:.+]] = arith.constant 2.{{0*}}e-01
// CHECK:         %[[Y:.+]] = arith.mulf %{{.+}}, %[[QUARTER]]
// FREE-NEXT:     arith.mulf %[[Y]], %[[FIFTH]]
// STRICT-NEXT:   arith.divf %[[Y]],
func.func @only_a_power_of_two_has_an_exact_reciprocal(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %four = arith.constant 4.0 : f32
      %five = arith.constant 5.0 : f32
      %0 = arith.divf %x, %four : f32
      %1 = arith.divf %0, %five : f32
      linalg.yield %1 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @an_unknown_divisor_is_scaled_before_it_is_inverted(
// FREE-SAME:     %[[W:[^ :]+]]: f32)
// FREE:          %[[SCALED:.+]] = arith.mulf %[[W]], %[[SCALE:[^ ]+]]
// FREE:          %[[INVERSE:.+]] = arith.divf %{{.+}}, %[[SCALED]]
// CHECK:         linalg.generic
// FREE:            %[[Y:.+]] = arith.mulf %{{.+}}, %[[SCALE]]
// FREE-NEXT:       arith.mulf %[[Y]], %[[INVERSE]]
// STRICT:          arith.divf
func.func @an_unknown_divisor_is_scaled_before_it_is_inverted(%a: !row, %b: !row, %w: f32) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.divf %x, %w : f32
      linalg.yield %0 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @what_leads_to_a_jump_keeps_its_roundings(
// CHECK:         linalg.generic
// CHECK:           arith.divf
// CHECK-NEXT:      arith.mulf
// CHECK-NEXT:      arith.addf
// CHECK-NEXT:      math.floor
func.func @what_leads_to_a_jump_keeps_its_roundings(%a: !row, %b: !row, %w: f32) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.divf %x, %w : f32
      %1 = arith.mulf %0, %x : f32
      %2 = arith.addf %1, %old : f32
      %3 = math.floor %2 : f32
      linalg.yield %3 : f32
    }
  }
  return
}

!grid = memref<8x8xf32, #device.scratchpad>
#both = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func.func @a_divisor_that_a_row_shares_is_inverted_in_f64(
// FREE:          %[[INVERSE:.+]] = arith.divf {{.*}} : f64
// FREE:          arith.mulf %{{.+}}, %[[INVERSE]] : f64
// STRICT:        arith.divf {{.*}} : f32
// CHECK:         arith.divf {{.*}} : f32
func.func @a_divisor_that_a_row_shares_is_inverted_in_f64(%sums: !row, %a: !grid) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, #both],
                    iterator_types = ["parallel", "parallel"]} ins(%sums : !row) outs(%a : !grid) {
    ^bb0(%sum: f32, %x: f32):
      %0 = arith.divf %x, %sum : f32
      %1 = arith.divf %0, %x : f32
      linalg.yield %1 : f32
    }
  }
  return
}
