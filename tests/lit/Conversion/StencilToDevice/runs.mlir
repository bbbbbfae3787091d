// RUN: hilt-opt %s --stencil-distribute=columns=2 | FileCheck %s
// RUN: hilt-opt %s --stencil-distribute='columns=2 fuse=false' | FileCheck %s --check-prefix=APART

!f = !stencil.field<[-4,12]xf32>

// The two halves of the temporary together cover what is read of it.
// CHECK-LABEL: func.func @consecutive_applies_share_a_launch(
// CHECK-SAME:      %[[IN:[^:]+]]: {{[^ ]+}} %[[OUT:[^:]+]]:
// CHECK:         device.launch
// CHECK:           halo.load %[[IN]]
// CHECK-NOT:       {{halo.load|halo.store|device.launch}}
// CHECK:           halo.store %{{.+}} to %[[OUT]]
// CHECK-NEXT:    }
// CHECK-NEXT:    return
// APART-LABEL: func.func @consecutive_applies_share_a_launch(
// APART-COUNT-3: device.launch
// APART-LABEL: func.func @an_effect_between_them_ends_the_run(
func.func @consecutive_applies_share_a_launch(%in: !f, %out: !f, %k: f32) {
  %temporary = stencil.alloc : !f
  stencil.apply(%u = %in : !f) outs (%temporary : !f) {
    %centre = stencil.access %u[0] : !f
    stencil.return %centre : f32
  } to <[0], [5]>
  %twice = arith.addf %k, %k : f32
  stencil.apply(%s = %twice : f32) outs (%temporary : !f) {
    stencil.return %s : f32
  } to <[5], [9]>
  stencil.apply(%u = %temporary : !f) outs (%out : !f) {
    %east = stencil.access %u[1] : !f
    stencil.return %east : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @an_effect_between_them_ends_the_run(
// CHECK:         device.launch
// CHECK:         memref.load
// CHECK-NEXT:    device.launch
func.func @an_effect_between_them_ends_the_run(%memory: memref<16xf32>, %out: !f, %k: f32, %i: index) {
  %field = stencil.external_load %memory : memref<16xf32> -> !f
  stencil.apply(%s = %k : f32) outs (%field : !f) {
    stencil.return %s : f32
  } to <[0], [8]>
  %element = memref.load %memory[%i] : memref<16xf32>
  stencil.apply(%s = %element : f32) outs (%out : !f) {
    stencil.return %s : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @so_does_a_second_name_for_a_written_field(
// CHECK-COUNT-2: device.launch
func.func @so_does_a_second_name_for_a_written_field(%a: !f, %b: !f, %out: !f, %flag: i1, %k: f32) {
  %either = arith.select %flag, %a, %b : !f
  stencil.apply(%s = %k : f32) outs (%a : !f) {
    stencil.return %s : f32
  } to <[0], [8]>
  stencil.apply(%u = %either : !f) outs (%out : !f) {
    %east = stencil.access %u[1] : !f
    stencil.return %east : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @and_so_does_a_range_far_from_the_others(
// CHECK-COUNT-2: device.launch
!far = !stencil.field<[5000,5008]xf32>
func.func @and_so_does_a_range_far_from_the_others(%a: !f, %b: !far, %k: f32) {
  stencil.apply(%s = %k : f32) outs (%a : !f) {
    stencil.return %s : f32
  } to <[0], [8]>
  stencil.apply(%s = %k : f32) outs (%b : !far) {
    stencil.return %s : f32
  } to <[5000], [5008]>
  return
}
