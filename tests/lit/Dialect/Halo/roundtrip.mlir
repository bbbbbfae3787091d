// RUN: hilt-opt %s | hilt-opt | FileCheck %s
// RUN: hilt-opt %s --mlir-print-op-generic | hilt-opt | FileCheck %s

// CHECK: #[[P:.+]] = #halo.partition<domain = <[0, 0], [12, 10]>, axes = [1, 0], tiles = [3, 2]>
#p = #halo.partition<domain = <[0, 0], [12, 10]>, axes = [1, 0], tiles = [3, 2]>
!f = !stencil.field<[-1,13]x[0,10]xf32>
!row = memref<1x4xf32, #device.scratchpad>

func.func @all_ops(%field: !f, %row: !row) {
  device.launch 3 by 2 {
  ^bb0(%x: index, %y: index):
    // CHECK: %[[BLOCK:.+]] = halo.block #[[P]] window <[-1, 0], [12, 10]> ghosts [1, 0] [0, 0] : !stencil.field
    %block = halo.block #p window <[-1, 0], [12, 10]> ghosts [1, 0] [0, 0] : !f
    // CHECK: halo.load %{{.+}} to %[[BLOCK]] on <[-1, 0], [11, 10]> : !stencil.field
    halo.load %field to %block on <[-1, 0], [11, 10]> : !f
    // CHECK: halo.store %[[BLOCK]] to %{{.+}} on <[0, 0], [12, 10]> : !stencil.field
    halo.store %block to %field on <[0, 0], [12, 10]> : !f
    // CHECK: %[[FACE:.+]] = halo.face low 0 receive [%{{.+}}, %{{.+}}] within [1, 4] send %{{.+}} : memref<1x4
    %face = halo.face low 0 receive [%y, %x] within [1, 4] send %row : !row
    // CHECK:      halo.exchange %[[FACE]] over #[[P]] chunks 2 commutes {
    // CHECK-NEXT: ^bb0(%{{.+}}: memref<?x?xf32, #device.scratchpad>, %{{.+}}: index, %{{.+}}: index):
    // CHECK-NEXT: } then {
    // CHECK-NEXT: }
    halo.exchange %face over #p chunks 2 commutes {
    ^bb0(%part: memref<?x?xf32, #device.scratchpad>, %begin: index, %end: index):
    } then {
    }
    // CHECK:      halo.exchange over #[[P]] chunks 1 outs(%[[ROW:.+]] : memref<1x4xf32, #device.scratchpad>) {
    // CHECK-NEXT: } then {
    // CHECK-NEXT:   halo.yield %[[ROW]] : memref<1x4xf32, #device.scratchpad>
    halo.exchange over #p chunks 1 outs(%row : !row) {
    } then {
      halo.yield %row : !row
    }
    // CHECK: halo.block #[[P]] window <[0], [10]> ghosts [0] [1] read_only along [1] : !stencil.field
    %line = halo.block #p window <[0], [10]> ghosts [0] [1] read_only along [1] : !stencil.field<[0,10]xf32>
    // CHECK: halo.is_border #[[P]]
    %border = halo.is_border #p
  }
  return
}
