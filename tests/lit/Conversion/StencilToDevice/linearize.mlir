// RUN: hilt-opt %s --stencil-linearize | FileCheck %s

!f = !stencil.field<[-2,10]xf32>

// (west + centre - (centre * 4 - 6)) / 2
// CHECK-LABEL: func.func @each_tap_gets_one_weight(
// CHECK-DAG:     %[[WEST:.+]] = stencil.access %{{.+}}[-1]
// CHECK-DAG:     %[[CENTRE:.+]] = stencil.access %{{.+}}[0]
// CHECK-DAG:     %[[BIAS:.+]] = arith.constant 3.0{{0*}}e+00
// CHECK-DAG:     %[[HALF:.+]] = arith.constant 5.0{{0*}}e-01
// CHECK-DAG:     %[[MERGED:.+]] = arith.constant -1.5{{0*}}e+00
// CHECK:         %[[FIRST:.+]] = math.fma %[[HALF]], %[[WEST]], %[[BIAS]]
// CHECK-NEXT:    %[[SUM:.+]] = math.fma %[[MERGED]], %[[CENTRE]], %[[FIRST]]
// CHECK-NEXT:    stencil.return %[[SUM]]
func.func @each_tap_gets_one_weight(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %two = arith.constant 2.0 : f32
    %four = arith.constant 4.0 : f32
    %minus_six = arith.constant -6.0 : f32
    %west = stencil.access %u[-1] : !f
    %centre = stencil.access %u[0] : !f
    %again = stencil.access %u[0] : !f
    %sum = arith.addf %west, %centre : f32
    %scaled = math.fma %again, %four, %minus_six : f32
    %difference = arith.subf %sum, %scaled : f32
    %result = arith.divf %difference, %two : f32
    stencil.return %result : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @weights_can_be_computed_from_scalars(
// CHECK:         %[[ROOT:.+]] = math.sqrt
// CHECK:         %[[EAST:.+]] = stencil.access
// CHECK:         %[[WEIGHT:.+]] = arith.negf %[[ROOT]]
// CHECK:         %[[ZERO:.+]] = arith.constant -0.0
// CHECK:         math.fma %[[WEIGHT]], %[[EAST]], %[[ZERO]]
func.func @weights_can_be_computed_from_scalars(%in: !f, %out: !f, %k: f32) {
  stencil.apply(%u = %in : !f, %s = %k : f32) outs (%out : !f) {
    %root = math.sqrt %s : f32
    %east = stencil.access %u[1] : !f
    %negated = arith.negf %east : f32
    %result = arith.mulf %negated, %root : f32
    stencil.return %result : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @a_product_of_taps_is_left_alone(
// CHECK-NEXT:    stencil.apply
// CHECK-NEXT:    stencil.access
// CHECK-NEXT:    stencil.access
// CHECK-NEXT:    arith.mulf
// CHECK-NEXT:    arith.subf
// CHECK-NEXT:    stencil.return
func.func @a_product_of_taps_is_left_alone(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %west = stencil.access %u[-1] : !f
    %east = stencil.access %u[1] : !f
    %product = arith.mulf %west, %east : f32
    %result = arith.subf %east, %product : f32
    stencil.return %result : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @a_tap_as_divisor_is_left_alone(
// CHECK-NOT:     math.fma
func.func @a_tap_as_divisor_is_left_alone(%in: !f, %out: !f, %k: f32) {
  stencil.apply(%u = %in : !f, %s = %k : f32) outs (%out : !f) {
    %west = stencil.access %u[-1] : !f
    %result = arith.divf %s, %west : f32
    stencil.return %result : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @a_weight_that_overflows_is_not_formed(
// CHECK-NOT:     math.fma
func.func @a_weight_that_overflows_is_not_formed(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %huge = arith.constant 1.0e30 : f32
    %west = stencil.access %u[-1] : !f
    %once = arith.mulf %west, %huge : f32
    %twice = arith.mulf %once, %huge : f32
    stencil.return %twice : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @a_copy_stays_a_copy(
// CHECK-NOT:     math.fma
func.func @a_copy_stays_a_copy(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %west = stencil.access %u[-1] : !f
    stencil.return %west : f32
  } to <[0], [8]>
  return
}
