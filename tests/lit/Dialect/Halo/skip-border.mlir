// RUN: hilt-opt %s --halo-skip-border --split-input-file --verify-diagnostics | FileCheck %s
// RUN: hilt-opt %s --convert-halo-to-device --split-input-file | FileCheck %s --check-prefix=LOWERED

// CHECK-LABEL: func.func @border_tiles_only_load_and_exchange(
// CHECK:         memref.alloc
// CHECK-NEXT:    %[[BORDER:.+]] = halo.is_border
// CHECK-NEXT:    scf.if %[[BORDER]] {
// CHECK-NEXT:      device.copy
// CHECK-NEXT:      halo.face
// CHECK-NEXT:      halo.exchange
// CHECK-NEXT:      ^bb0
// CHECK-NEXT:        linalg.copy
// CHECK-NEXT:      } then {
// CHECK-NEXT:      }
// CHECK-NEXT:    } else {
// CHECK-NEXT:      device.copy
// CHECK:           linalg.copy
// CHECK-NEXT:      linalg.add
// CHECK:           arith.mulf
// CHECK-NEXT:      linalg.fill
// CHECK:           device.copy
#ring = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [3, 1], ring = [1, 1]>
!block = memref<8xf32, #device.scratchpad>
!chunk = memref<?xf32, #device.scratchpad>
func.func @border_tiles_only_load_and_exchange(%global: memref<8xf32>, %k: f32) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %block = memref.alloc() : !block
    device.copy %global to %block channel 0 : memref<8xf32> to !block
    %face = halo.face low 0 receive [%x] within [8] send %block : !block
    halo.exchange %face over #ring chunks 1 {
    ^bb0(%part: !chunk, %begin: index, %end: index):
      linalg.copy ins(%part : !chunk) outs(%block : !block)
      linalg.add ins(%part, %block : !chunk, !block) outs(%block : !block)
    } then {
      %square = arith.mulf %k, %k : f32
      linalg.fill ins(%square : f32) outs(%block : !block)
    }
    device.copy %block to %global channel 0 : !block to memref<8xf32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @without_a_ring_all_tiles_run_one_program(
// CHECK-NOT:     scf.if
#edge = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [3, 1]>
!block = memref<8xf32, #device.scratchpad>
func.func @without_a_ring_all_tiles_run_one_program(%block: !block) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %face = halo.face low 0 receive [%x] within [8] send %block : !block
    halo.exchange %face over #edge chunks 1 {
    ^bb0(%part: memref<?xf32, #device.scratchpad>, %begin: index, %end: index):
    } then {
    }
  }
  return
}

// -----

// CHECK-LABEL:   func.func @only_the_last_row_is_a_border(
// LOWERED-LABEL: func.func @only_the_last_row_is_a_border(
// LOWERED:         ^bb0(%{{.+}}: index, %[[Y:.+]]: index):
// LOWERED:           %[[LAST:.+]] = arith.constant 2 : index
// LOWERED-NEXT:      %[[BORDER:.+]] = arith.cmpi eq, %[[Y]], %[[LAST]]
// LOWERED-NEXT:      scf.if %[[BORDER]]
#ring = #halo.partition<domain = <[0, 0], [8, 8]>, axes = [0, 1], tiles = [2, 3], ring = [0, 0, 0, 1]>
func.func @only_the_last_row_is_a_border() {
  device.launch 2 by 3 {
  ^bb0(%x: index, %y: index):
    %border = halo.is_border #ring
    scf.if %border {
      device.fence vector
    }
  }
  return
}

// -----

#ring = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [3, 1], ring = [1, 1]>
!block = memref<8xf32, #device.scratchpad>
func.func @too_early(%result: !block, %block: !block) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{must have its stores materialised}}
    halo.exchange over #ring chunks 1 outs(%block : !block) {
    } then {
      halo.yield %result : !block
    }
  }
  return
}
