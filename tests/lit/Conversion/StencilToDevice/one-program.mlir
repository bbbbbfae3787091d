// The passes give the same program, whatever the size of the mesh.

// DEFINE: %{lower} = hilt-opt %s --stencil-linearize
// DEFINE: %{rest} = --convert-stencil-to-halo=chunks=7 --convert-halo-to-device \
// DEFINE:   | FileCheck %s --implicit-check-not=device.copy --implicit-check-not=linalg.generic
// RUN: %{lower} --stencil-distribute='columns=2 rows=1' %{rest}
// RUN: %{lower} --stencil-distribute='columns=64 rows=64' %{rest}

// The loads, the centre tap, the local part of the other, its exchange and its
// remote part, and the stores.
// CHECK-COUNT-2: device.copy
// CHECK-COUNT-2: linalg.generic
// CHECK-COUNT-2: device.copy
// CHECK:         linalg.generic
// CHECK-COUNT-2: device.copy
!f = !stencil.field<[-1,100000]xf32>
func.func @upwind(%a: !f, %b: !f) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 1000000 : index
  %r:2 = scf.for %t = %c0 to %steps step %c1 iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %west = stencil.access %u[-1] : !f
      %centre = stencil.access %u[0] : !f
      %slope = arith.subf %centre, %west : f32
      stencil.return %slope : f32
    } to <[0], [100000]>
    scf.yield %new, %old : !f, !f
  }
  return
}
