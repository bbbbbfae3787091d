// RUN: hilt-opt %s --stencil-split-tiles | FileCheck %s --implicit-check-not=unroll
// RUN: hilt-opt %s --stencil-split-tiles=max-points=2 | FileCheck %s --check-prefix=SMALL
// RUN: hilt-opt %s --stencil-split-tiles=max-ops=0 | FileCheck %s --check-prefix=FULL

// SMALL-NOT: unroll <[2]>
// SMALL: unroll <[3]>
// FULL: unroll <[2]>

!F = !stencil.field<[-1,8]xf32>

// The last tile has its first point only.
// CHECK-LABEL: @each_place_gets_the_hull_of_its_lattice(
// CHECK: stencil.apply
// CHECK-DAG: %[[ZERO:.+]] = arith.constant 0 : index
// CHECK-DAG: %[[ONE:.+]] = arith.constant 1 : index
// CHECK: %[[DISTANCE:.+]] = stencil.index 0 <[1]>
// CHECK: %[[PHASE:.+]] = arith.andi %[[DISTANCE]], %[[ONE]]
// CHECK: %[[IS_FIRST:.+]] = arith.cmpi eq, %[[PHASE]], %[[ZERO]]
// CHECK: scf.if %[[IS_FIRST]]
// CHECK-NEXT: %[[Y:.+]] = stencil.access %{{.+}}[1]
// CHECK-NEXT: stencil.store_result %[[Y]]
// CHECK: else
// CHECK-NEXT: stencil.store_result :
// CHECK: to <[-1], [6]>
// CHECK: stencil.apply
// CHECK: scf.if
// CHECK-NEXT: stencil.access %{{.+}}[-1]
// CHECK: to <[0], [5]>
func.func @each_place_gets_the_hull_of_its_lattice(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %x = stencil.access %a[0] : !F
    %y = stencil.access %a[1] : !F
    stencil.return %y, %x unroll <[2]> : f32, f32
  } to <[-1], [6]>
  return
}

// CHECK-LABEL: @places_with_one_function_share_an_apply(
// CHECK: stencil.apply
// CHECK: arith.remui
// CHECK: %[[EITHER:.+]] = arith.ori
// CHECK: scf.if %[[EITHER]]
// CHECK-NEXT: stencil.access %{{.+}}[0]
// CHECK: to <[0], [6]>
// CHECK: stencil.apply
// CHECK: stencil.access %{{.+}}[-1]
// CHECK: to <[1], [5]>
// CHECK-NOT: stencil.apply
func.func @places_with_one_function_share_an_apply(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %x = stencil.access %a[0] : !F
    %z = stencil.access %a[2] : !F
    stencil.return %x, %x, %z unroll <[3]> : f32, f32, f32
  } to <[0], [6]>
  return
}

// The third place is outside the range.
// CHECK-LABEL: @indices_and_promises_move_with_the_place(
// CHECK: stencil.dyn_access %{{.+}} in <[0]> : <[1]>
// CHECK: to <[0], [1]>
// CHECK: %[[I:.+]] = stencil.index 0 <[0]>
// CHECK: stencil.dyn_access %{{.+}}[%[[I]]] in <[-1]> : <[0]>
// CHECK: to <[1], [2]>
// CHECK-NOT: stencil.apply
func.func @indices_and_promises_move_with_the_place(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %i = stencil.index 0 <[1]>
    %x = stencil.dyn_access %a[%i] in <[0]> : <[1]> : !F
    stencil.return %x, %x, %x unroll <[3]> : f32, f32, f32
  } to <[0], [2]>
  return
}
