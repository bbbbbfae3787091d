// RUN: hilt-opt %s --stencil-distribute='columns=16 rows=16 block=1 ring' --split-input-file \
// RUN:   --verify-diagnostics | FileCheck %s

!f = !stencil.field<[0,355]xf32>

// CHECK-LABEL: func.func @a_distant_halo_is_left_to_tiling(
// CHECK-NOT:     device.launch
// CHECK:         return
func.func @a_distant_halo_is_left_to_tiling(%a: !f, %b: !f, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-remark @below {{a halo would cross more than 64 blocks}}
  scf.for %t = %c0 to %steps step %c1 iter_args(%old = %a, %new = %b) -> (!f, !f) {
    // expected-remark @below {{there are no border tiles: the domain is tiled through global memory}}
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %far = stencil.access %u[100] : !f
      stencil.return %far : f32
    } to <[0], [255]>
    scf.yield %new, %old : !f, !f
  }
  return
}

// -----

!f = !stencil.field<[0,8]xf32>

// CHECK-LABEL: func.func @no_ring_without_a_boundary(
// CHECK:         device.launch
func.func @no_ring_without_a_boundary(%in: !f, %out: !f) {
  // expected-remark @below {{there are no border tiles: no axis with a boundary can be cut with room for them}}
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %own = stencil.access %u[0] : !f
    stencil.return %own : f32
  } to <[0], [8]>
  return
}
