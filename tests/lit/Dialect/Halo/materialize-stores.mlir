// RUN: hilt-opt %s --halo-materialize-stores | FileCheck %s --implicit-check-not=halo.yield

#p = #halo.partition<domain = <[0], [16]>, axes = [0, 0], tiles = [2, 1]>
!block = memref<12xf32, #device.scratchpad>
!buffer = memref<8xf32, #device.scratchpad>
!result = memref<8xf32, strided<[1]>, #device.scratchpad>
!interior = memref<8xf32, strided<[1], offset: 3>, #device.scratchpad>
!shifted = memref<8xf32, strided<[1], offset: 2>, #device.scratchpad>
!edge = memref<1xf32, strided<[1], offset: 7>, #device.scratchpad>
!chunk = memref<?xf32, #device.scratchpad>

// The halo is 3 points below and 1 above.
// CHECK-LABEL: func.func @the_accumulator_becomes_the_interior(
// CHECK:         %[[INTERIOR:.+]] = memref.subview %{{.+}}[3] [8] [1]
// CHECK-NOT:     memref.alloc
// CHECK:         halo.exchange %{{.+}} commutes {
// CHECK:           %[[EDGE:.+]] = memref.subview %[[INTERIOR]][7] [1] [1] {{.+}} offset: 10>
// CHECK-NEXT:      linalg.add {{.+}} outs(%[[EDGE]] :
// CHECK:         } then {
// CHECK-NEXT:      linalg.add {{.+}} outs(%[[INTERIOR]] :
// CHECK-NOT:     linalg.copy
func.func @the_accumulator_becomes_the_interior(%in: !buffer, %block: !block) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %interior = memref.subview %block[3] [8] [1] : !block to !interior
    %buffer = memref.alloc() : !buffer
    %sum = memref.subview %buffer[0] [8] [1] : !buffer to !result
    %face = halo.face high 0 receive [%x] within [8] send %in : !buffer
    halo.exchange %face over #p chunks 1 commutes outs(%interior : !interior) {
    ^bb0(%part: !chunk, %begin: index, %end: index):
      %edge = memref.subview %sum[7] [1] [1] : !result to !edge
      linalg.add ins(%part, %edge : !chunk, !edge) outs(%edge : !edge)
    } then {
      linalg.add ins(%in, %sum : !buffer, !result) outs(%sum : !result)
      halo.yield %sum : !result
    }
  }
  return
}

// CHECK-LABEL: func.func @a_point_may_be_read_as_it_is_written(
// CHECK:         %[[INTERIOR:.+]] = memref.subview
// CHECK-NEXT:    linalg.generic {{.+}} ins(%[[INTERIOR]] : {{.+}} outs(%[[INTERIOR]] :
// CHECK-NOT:     linalg.copy
#same = affine_map<(i) -> (i)>
func.func @a_point_may_be_read_as_it_is_written(%block: !block) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %interior = memref.subview %block[3] [8] [1] : !block to !interior
    %buffer = memref.alloc() : !buffer
    %result = memref.subview %buffer[0] [8] [1] : !buffer to !result
    halo.exchange over #p chunks 1 outs(%interior : !interior) {
    } then {
      linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
          ins(%interior : !interior) outs(%result : !result) {
      ^bb0(%old: f32, %new: f32):
        %square = arith.mulf %old, %old : f32
        linalg.yield %square : f32
      }
      halo.yield %result : !result
    }
  }
  return
}

// CHECK-LABEL: func.func @a_read_of_another_point_needs_a_copy(
// CHECK:         %[[INTERIOR:.+]] = memref.subview %{{.+}}[3]
// CHECK:         linalg.generic {{.+}} outs(%[[RESULT:[^ ]+]] :
// CHECK:         linalg.copy ins(%[[RESULT]] : {{.+}} outs(%[[INTERIOR]] :
func.func @a_read_of_another_point_needs_a_copy(%block: !block) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %interior = memref.subview %block[3] [8] [1] : !block to !interior
    %west = memref.subview %block[2] [8] [1] : !block to !shifted
    %buffer = memref.alloc() : !buffer
    %result = memref.subview %buffer[0] [8] [1] : !buffer to !result
    halo.exchange over #p chunks 1 outs(%interior : !interior) {
    } then {
      linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
          ins(%west : !shifted) outs(%result : !result) {
      ^bb0(%old: f32, %new: f32):
        linalg.yield %old : f32
      }
      halo.yield %result : !result
    }
  }
  return
}

// CHECK-LABEL: func.func @so_does_a_destination_that_is_being_sent(
// CHECK:         halo.exchange
// CHECK:         } then {
// CHECK:         }
// CHECK-NEXT:    linalg.copy
func.func @so_does_a_destination_that_is_being_sent(%block: !block, %k: f32) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %interior = memref.subview %block[3] [8] [1] : !block to !interior
    %buffer = memref.alloc() : !buffer
    %result = memref.subview %buffer[0] [8] [1] : !buffer to !result
    %face = halo.face high 0 receive [%x] within [8] send %interior : !interior
    halo.exchange %face over #p chunks 1 outs(%interior : !interior) {
    ^bb0(%part: !chunk, %begin: index, %end: index):
    } then {
      linalg.fill ins(%k : f32) outs(%result : !result)
      halo.yield %result : !result
    }
  }
  return
}
