// RUN: hilt-opt %s --convert-stencil-to-halo=chunks=3 --halo-materialize-stores \
// RUN:   --fold-memref-alias-ops --cse --canonicalize | FileCheck %s
// RUN: not hilt-opt %s --convert-stencil-to-halo=chunks=0 2>&1 | FileCheck %s --check-prefix=EMPTY-OPTION

// EMPTY-OPTION: error: the option 'chunks' must be at least 1

!f = !stencil.field<[-2,12]x[-1,19]xf32>
#rows = #halo.partition<domain = <[0, 0], [10, 16]>, axes = [0, 1], tiles = [3, 1]>

// The cells have 4, 3 and 3 rows, and the first also owns 2 of the boundary.
// CHECK-LABEL: func.func @chunks_fold_into_the_destination(
// CHECK-SAME:      %[[A:[^:]+]]: f32, %[[B:[^:]+]]: f32
// CHECK:         %[[IN:.+]] = memref.alloc() : memref<6x18xf32, #device.scratchpad>
// CHECK:         %[[OUT:.+]] = memref.alloc() : memref<4x16xf32, #device.scratchpad>
// CHECK:         %[[ABOVE:.+]] = memref.subview %[[IN]][%{{.+}}, 2] [%{{.+}}, 16]
// CHECK:         linalg.generic {{.+}} ins(%[[ABOVE]] :
// CHECK:           math.fma %[[B]], %in, %[[A]]
// CHECK:         %[[FACE:.+]] = halo.face low 0 receive [%{{.+}}, %c16] within [2, 16]
// CHECK-NEXT:    halo.exchange %[[FACE]] over #{{.+}} chunks 3 commutes
// CHECK-NEXT:    ^bb0(%[[PART:[^:]+]]:
// CHECK:           %[[REMOTE:.+]] = memref.subview %[[PART]]
// CHECK:           %[[EDGE:.+]] = memref.subview %[[OUT]]
// CHECK:           linalg.generic {{.+}} ins(%[[REMOTE]] : {{.+}} outs(%[[EDGE]] :
// CHECK:             math.fma %[[A]], %in, %out
// CHECK:         } then {
// CHECK:           %[[LOCAL:.+]] = memref.subview %[[IN]]
// CHECK:           %[[REST:.+]] = memref.subview %[[OUT]]
// CHECK:           linalg.generic {{.+}} ins(%[[LOCAL]] : {{.+}} outs(%[[REST]] :
// CHECK:             math.fma %[[A]], %in, %out
// CHECK-NOT:     linalg.generic
func.func @chunks_fold_into_the_destination(%a: f32, %b: f32) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #rows window <[-2, 0], [10, 18]> ghosts [0, 0] [0, 0] : !f
    %out = halo.block #rows window <[0, 0], [10, 16]> ghosts [0, 0] [0, 0] : !f
    stencil.apply(%u = %in : !f, %v = %a : f32, %w = %b : f32) outs (%out : !f) {
      %west = stencil.access %u[-2, 0] : !f
      %above = stencil.access %u[0, 2] : !f
      %first = math.fma %v, %west, %v : f32
      %sum = math.fma %w, %above, %first : f32
      stencil.return %sum : f32
    } to <[0, 0], [10, 16]>
  }
  return
}

// CHECK-LABEL: func.func @other_bodies_receive_into_ghosts(
// CHECK:         %[[IN:.+]] = memref.alloc() : memref<5x16xf32, #device.scratchpad>
// CHECK-NOT:     linalg.generic
// CHECK:         %[[FACE:.+]] = halo.face high 0
// CHECK-NEXT:    halo.exchange %[[FACE]] over #{{.+}} chunks 3 {
// CHECK:           %[[GHOSTS:.+]] = memref.subview %[[IN]]
// CHECK-NEXT:      linalg.generic {{.+}} outs(%[[GHOSTS]] :
// CHECK-NEXT:      ^bb0
// CHECK-NEXT:        linalg.yield %in
// CHECK:         } then {
// CHECK:           linalg.generic
// CHECK-NEXT:      ^bb0
// CHECK-NEXT:        arith.maximumf
func.func @other_bodies_receive_into_ghosts() {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #rows window <[0, 0], [11, 16]> ghosts [0, 0] [1, 0] : !f
    %out = halo.block #rows window <[0, 0], [10, 16]> ghosts [0, 0] [0, 0] : !f
    stencil.apply(%u = %in : !f) outs (%out : !f) {
      %centre = stencil.access %u[0, 0] : !f
      %east = stencil.access %u[1, 0] : !f
      %larger = arith.maximumf %centre, %east : f32
      stencil.return %larger : f32
    } to <[0, 0], [10, 16]>
  }
  return
}

// CHECK-LABEL: func.func @an_update_in_place_reads_its_output_first(
// CHECK-SAME:      %[[A:[^:]+]]: f32, %[[B:[^:]+]]: f32
// CHECK-NOT:     halo.exchange
// CHECK:         linalg.generic {{.+}} ins(%[[SAME:.+]] : {{.+}} outs(%[[SAME]] :
// CHECK:           math.fma %[[B]], %in, %[[A]]
// CHECK:           math.fma %[[A]], %in, %out
// CHECK-NOT:     halo.exchange
func.func @an_update_in_place_reads_its_output_first(%a: f32, %b: f32) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #rows window <[0, 1], [10, 17]> ghosts [0, 0] [0, 0] : !f
    %out = halo.block #rows window <[0, 0], [10, 16]> ghosts [0, 0] [0, 0] : !f
    stencil.apply(%u = %in : !f, %old = %out : !f, %v = %a : f32, %w = %b : f32)
        outs (%out : !f) {
      %above = stencil.access %u[0, 1] : !f
      %centre = stencil.access %old[0, 0] : !f
      %first = math.fma %v, %above, %v : f32
      %sum = math.fma %w, %centre, %first : f32
      stencil.return %sum : f32
    } to <[0, 0], [10, 16]>
  }
  return
}

// CHECK-LABEL: func.func @loads_and_stores_copy_the_share_of_their_range(
// CHECK:         %[[BLOCK:.+]] = memref.alloc
// CHECK:         %[[GLOBAL:.+]] = builtin.unrealized_conversion_cast %{{.+}} to memref<14x20xf32>
// CHECK:         %[[LOADED:.+]] = memref.subview %[[GLOBAL]][%{{.+}}, 1] [%{{.+}}, 18]
// CHECK:         device.copy %[[LOADED]] to
// CHECK-NEXT:    device.fence channels [0]
// CHECK:         %[[SHARE:.+]] = memref.subview %[[BLOCK]][%{{.+}}, 3] [%{{.+}}, 5]
// CHECK:         %[[STORED:.+]] = memref.subview %[[GLOBAL]][%{{.+}}, 4] [%{{.+}}, 5]
// CHECK:         device.fence vector
// CHECK-NEXT:    device.copy %[[SHARE]] to %[[STORED]]
func.func @loads_and_stores_copy_the_share_of_their_range(%field: !f) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %block = halo.block #rows window <[-2, 0], [10, 18]> ghosts [0, 0] [0, 0] : !f
    halo.load %field to %block on <[-2, 0], [10, 18]> : !f
    halo.store %block to %field on <[0, 3], [10, 8]> : !f
  }
  return
}
