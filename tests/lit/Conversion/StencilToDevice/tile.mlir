// RUN: hilt-opt %s --stencil-tile='columns=2 rows=2 vector-width=4 block=8,32' \
// RUN:   --cse --canonicalize | FileCheck %s --implicit-check-not=device.launch
// RUN: hilt-opt %s --stencil-tile='block=8,32 double-buffer=false fuse=false' \
// RUN:   | FileCheck %s --check-prefix=PLAIN
// RUN: not hilt-opt %s --stencil-tile=scratchpad-bytes=20 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: hilt-opt %s --stencil-tile=scratchpad-bytes=60 2>&1 | FileCheck %s --check-prefix=TIGHT
// RUN: not hilt-opt %s --stencil-tile=global-bytes=0 2>&1 | FileCheck %s --check-prefix=ZERO

// FULL:  error: each tile needs 24 bytes of scratchpad for a block of 1x1 points and its halo, but hw.spm_kib leaves 20
// TIGHT: remark: the scratchpad has no room for double buffering
// ZERO:  error: the option 'global-bytes' must be at least 1

!f = !stencil.field<[-4,68]x[-4,68]xf32>

// CHECK-LABEL: func.func @a_block_is_loaded_with_its_halo(
// CHECK:         device.launch 2 by 2
// CHECK:           device.pipeline %{{.+}} slices 1 overlapped load {
// CHECK-NEXT:      ^bb0(%{{.+}}: index, %{{.+}}: index, %[[IN:.+]]: memref<11x32xf32, {{.+}}>, %{{.+}}: memref<8x32xf32,
// CHECK:             device.copy %{{.+}} channel 0 : {{.+}} to {{.+}}#device.scratchpad>
// CHECK-NEXT:      } compute {
// CHECK:             arith.maximumf
// CHECK:           } store {
// CHECK:             device.copy %{{.+}} channel 4 : {{.+}}#device.scratchpad> to
// PLAIN-LABEL: func.func @a_block_is_loaded_with_its_halo(
// PLAIN:         device.pipeline %{{.+}} slices 1 load {
func.func @a_block_is_loaded_with_its_halo(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %west = stencil.access %u[-2, 0] : !f
    %east = stencil.access %u[1, 0] : !f
    %larger = arith.maximumf %west, %east : f32
    stencil.return %larger : f32
  } to <[0, 0], [64, 64]>
  return
}

// CHECK-LABEL: func.func @a_producer_computes_the_halo_of_its_consumer(
// CHECK-NOT:     stencil.alloc
// CHECK:         device.launch
// CHECK:           ^bb0({{.+}}: memref<9x32xf32, {{.+}}: memref<9x32xf32, {{.+}}: memref<8x32xf32,
// PLAIN-LABEL: func.func @a_producer_computes_the_halo_of_its_consumer(
// PLAIN-COUNT-2: device.launch
// PLAIN-LABEL: func.func @no_block_may_load_what_another_stores(
func.func @a_producer_computes_the_halo_of_its_consumer(%in: !f, %out: !f) {
  %negated = stencil.alloc : !f
  stencil.apply(%u = %in : !f) outs (%negated : !f) {
    %centre = stencil.access %u[0, 0] : !f
    %minus = arith.negf %centre : f32
    stencil.return %minus : f32
  } to <[0, 0], [65, 64]>
  stencil.apply(%u = %negated : !f) outs (%out : !f) {
    %centre = stencil.access %u[0, 0] : !f
    %east = stencil.access %u[1, 0] : !f
    %larger = arith.maximumf %centre, %east : f32
    stencil.return %larger : f32
  } to <[0, 0], [64, 64]>
  return
}

// CHECK-LABEL: func.func @no_block_may_load_what_another_stores(
// CHECK-COUNT-2: device.launch
func.func @no_block_may_load_what_another_stores(%field: !f, %out: !f) {
  stencil.apply(%u = %field : !f) outs (%field : !f) {
    %centre = stencil.access %u[0, 0] : !f
    %minus = arith.negf %centre : f32
    stencil.return %minus : f32
  } to <[0, 0], [64, 64]>
  stencil.apply(%u = %field : !f) outs (%out : !f) {
    %east = stencil.access %u[1, 0] : !f
    stencil.return %east : f32
  } to <[0, 0], [64, 64]>
  return
}

// CHECK-LABEL: func.func @a_block_may_update_its_own_points(
// CHECK:         device.launch
func.func @a_block_may_update_its_own_points(%field: !f, %out: !f) {
  stencil.apply(%u = %field : !f) outs (%field : !f) {
    %centre = stencil.access %u[0, 0] : !f
    %minus = arith.negf %centre : f32
    stencil.return %minus : f32
  } to <[0, 0], [64, 64]>
  stencil.apply(%u = %field : !f) outs (%out : !f) {
    %centre = stencil.access %u[0, 0] : !f
    stencil.return %centre : f32
  } to <[0, 0], [64, 64]>
  return
}

// CHECK-LABEL: func.func @a_far_tap_has_a_buffer_of_its_own(
// CHECK:         device.launch
// CHECK:           ^bb0(%{{.+}}: index, %{{.+}}: index, %{{[^:]+}}: memref<8x32xf32, {{.+}}: memref<8x32xf32, {{.+}}: memref<8x32xf32,
func.func @a_far_tap_has_a_buffer_of_its_own(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %centre = stencil.access %u[0, 0] : !f
    %far = stencil.access %u[40, 0] : !f
    %larger = arith.maximumf %centre, %far : f32
    stencil.return %larger : f32
  } to <[0, 0], [24, 64]>
  return
}
