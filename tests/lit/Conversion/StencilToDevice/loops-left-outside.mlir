// RUN: hilt-opt %s --stencil-distribute --verify-diagnostics | FileCheck %s

// These loops stay on the control core, and launch their applies at each step.

!f = !stencil.field<[0,8]xf32>
!g = !stencil.field<[0,8]x[0,8]xf32>

// CHECK-LABEL: func.func @side_effect(
// CHECK:         scf.for
// CHECK:           device.launch
func.func @side_effect(%a: !f, %b: !f, %n: index, %log: memref<index>) {
  // expected-remark @+1 {{this loop's fields go through global memory at every step: it has a memref.store that the tiles cannot run together}}
  %r:2 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %b) -> (!f, !f) {
    memref.store %t, %log[] : memref<index>
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %centre = stencil.access %u[0] : !f
      stencil.return %centre : f32
    } to <[0], [8]>
    scf.yield %new, %old : !f, !f
  }
  return
}

// CHECK-LABEL: func.func @mixed_ranks(
// CHECK:         scf.for
// CHECK:           device.launch
func.func @mixed_ranks(%a: !f, %b: !f, %n: index, %plane: !g) {
  // expected-remark @+1 {{its applies differ in rank}}
  %r:2 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply() outs (%plane : !g) {
      %zero = arith.constant 0.0 : f32
      stencil.return %zero : f32
    } to <[0, 0], [8, 8]>
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %centre = stencil.access %u[0] : !f
      stencil.return %centre : f32
    } to <[0], [8]>
    scf.yield %new, %old : !f, !f
  }
  return
}

// CHECK-LABEL: func.func @no_permutation(
// CHECK:         scf.for
// CHECK:           device.launch
func.func @no_permutation(%a: !f, %b: !f, %n: index) {
  // expected-remark @+1 {{it does not merely permute them}}
  %r:2 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %centre = stencil.access %u[0] : !f
      stencil.return %centre : f32
    } to <[0], [8]>
    scf.yield %new, %new : !f, !f
  }
  return
}

// CHECK-LABEL: func.func @passenger(
// CHECK:         scf.for
// CHECK:           device.launch
func.func @passenger(%a: !f, %b: !f, %n: index, %log: memref<index>) {
  // expected-remark @+1 {{it carries a memref<index> that no apply uses}}
  %r:3 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %b, %m = %log) -> (!f, !f, memref<index>) {
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %centre = stencil.access %u[0] : !f
      stencil.return %centre : f32
    } to <[0], [8]>
    scf.yield %new, %old, %m : !f, !f, memref<index>
  }
  return
}

// CHECK-LABEL: func.func @rotating_lines(
// CHECK:         scf.for
// CHECK:           device.launch
func.func @rotating_lines(%a: !f, %b: !f, %n: index, %plane: !g) {
  // expected-remark @+1 {{it carries a field of lower rank}}
  %r:2 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply(%u = %old : !f) outs (%plane : !g) {
      %centre = stencil.access %u[_, 0] : !f
      stencil.return %centre : f32
    } to <[0, 0], [8, 8]>
    scf.yield %new, %old : !f, !f
  }
  return
}

// CHECK-LABEL: func.func @two_names_for_a_field(
// CHECK:         scf.for
// CHECK:           device.launch
func.func @two_names_for_a_field(%a: !f, %n: index) {
  // expected-remark @+1 {{two of them may share memory}}
  %r:2 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %a) -> (!f, !f) {
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %centre = stencil.access %u[0] : !f
      stencil.return %centre : f32
    } to <[0], [8]>
    scf.yield %new, %old : !f, !f
  }
  return
}
