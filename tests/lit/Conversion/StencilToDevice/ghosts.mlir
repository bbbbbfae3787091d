// RUN: hilt-opt %s --convert-stencil-to-halo --cse --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=halo.exchange

!f = !stencil.field<[-5,13]x[-5,13]xf32>
#mesh = #halo.partition<domain = <[0, 0], [8, 8]>, axes = [0, 1], tiles = [4, 2]>

// CHECK: #[[$SECOND_AXIS:.+]] = affine_map<(d0, d1) -> (d1)>

// The second face is as wide as the cell of 2 rows and the ghost that the first
// has filled.
// CHECK-LABEL: func.func @a_corner_comes_in_two_moves(
// CHECK:         %[[FIRST:.+]] = halo.face high 0 {{.+}} within [1, 5]
// CHECK:         halo.exchange %[[FIRST]] over
// CHECK:         %[[SECOND:.+]] = halo.face low 1 {{.+}} within [3, 1]
// CHECK:         halo.exchange %[[SECOND]] over {{.+}} outs(
// CHECK:           halo.yield
func.func @a_corner_comes_in_two_moves() {
  device.launch 4 by 2 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #mesh window <[1, -1], [9, 7]> ghosts [0, 1] [1, 0] : !f
    %out = halo.block #mesh window <[0, 0], [8, 8]> ghosts [0, 0] [0, 0] : !f
    stencil.apply(%u = %in : !f) outs (%out : !f) {
      %corner = stencil.access %u[1, -1] : !f
      stencil.return %corner : f32
    } to <[0, 0], [8, 8]>
  }
  return
}

// CHECK-LABEL: func.func @five_rows_come_in_three_hops_of_two(
// CHECK:         scf.for %{{.+}} = %c0 to %c3
// CHECK:           %[[FACE:.+]] = halo.face low 0 {{.+}} within [2, 4]
// CHECK:           halo.exchange %[[FACE]] over
// CHECK:         halo.exchange over {{.+}} outs(
func.func @five_rows_come_in_three_hops_of_two() {
  device.launch 4 by 2 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #mesh window <[-5, 0], [3, 8]> ghosts [5, 0] [0, 0] : !f
    %out = halo.block #mesh window <[0, 0], [8, 8]> ghosts [0, 0] [0, 0] : !f
    stencil.apply(%u = %in : !f) outs (%out : !f) {
      %far = stencil.access %u[-5, 0] : !f
      stencil.return %far : f32
    } to <[0, 0], [8, 8]>
  }
  return
}

// CHECK-LABEL: func.func @one_exchange_serves_all_readers_up_to_a_write(
// CHECK:         halo.exchange %{{[^,]+}}, %{{[^,]+}} over
// CHECK-COUNT-2: halo.exchange over
// CHECK:         halo.exchange %{{[^,]+}} over
func.func @one_exchange_serves_all_readers_up_to_a_write(%k: f32) {
  device.launch 4 by 2 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #mesh window <[-1, 0], [9, 8]> ghosts [1, 0] [1, 0] : !f
    %out = halo.block #mesh window <[0, 0], [8, 8]> ghosts [0, 0] [0, 0] : !f
    stencil.apply(%u = %in : !f) outs (%out : !f) {
      %west = stencil.access %u[-1, 0] : !f
      stencil.return %west : f32
    } to <[0, 0], [8, 8]>
    stencil.apply(%u = %in : !f) outs (%out : !f) {
      %east = stencil.access %u[1, 0] : !f
      stencil.return %east : f32
    } to <[0, 0], [8, 8]>
    stencil.apply(%s = %k : f32) outs (%in : !f) {
      stencil.return %s : f32
    } to <[0, 0], [8, 8]>
    stencil.apply(%u = %in : !f) outs (%out : !f) {
      %east = stencil.access %u[1, 0] : !f
      stencil.return %east : f32
    } to <[0, 0], [8, 8]>
  }
  return
}

// CHECK-LABEL: func.func @a_read_only_line_is_broadcast_and_never_exchanged(
// CHECK:         memref.alloc() : memref<5xf32, #device.scratchpad>
// CHECK:         halo.exchange over
// CHECK:           linalg.generic {indexing_maps = [#[[$SECOND_AXIS]],
!line = !stencil.field<[0,9]xf32>
func.func @a_read_only_line_is_broadcast_and_never_exchanged() {
  device.launch 4 by 2 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #mesh window <[0], [9]> ghosts [0] [1] read_only along [1] : !line
    %out = halo.block #mesh window <[0, 0], [8, 8]> ghosts [0, 0] [0, 0] : !f
    stencil.apply(%u = %in : !line) outs (%out : !f) {
      %south = stencil.access %u[_, 1] : !line
      stencil.return %south : f32
    } to <[0, 0], [8, 8]>
  }
  return
}
