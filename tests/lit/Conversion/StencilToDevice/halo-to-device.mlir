// RUN: hilt-opt %s --convert-halo-to-device=fifo-elements=6 --cse | FileCheck %s
// RUN: not hilt-opt %s --convert-halo-to-device=fifo-elements=0 2>&1 | FileCheck %s --check-prefix=EMPTY-OPTION

// EMPTY-OPTION: error: the option 'fifo-elements' must be at least 1

!block = memref<2x16xf64, #device.scratchpad>
!part = memref<?x?xf64, #device.scratchpad>
#rows = #halo.partition<domain = <[0, 0], [10, 16]>, axes = [0, 1], tiles = [3, 1]>

// A buffer holds 2 rows of ceil(16 / 3) elements.
// CHECK-LABEL: func.func @local_work_hides_the_chunks(
// CHECK-SAME:      %[[A:[^:]+]]: f64, %[[B:[^:]+]]: f64, %[[C:[^:]+]]: f64
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<12xf64, #device.scratchpad>
// CHECK:         %[[EAST:.+]] = device.tiles
// CHECK:         device.stream_open <0> capacity %c48 bytes %c256 from{{.+}} channel 4
// CHECK:         scf.for %[[CHUNK:.+]] = %c0 to %c3
// CHECK-NEXT:      device.fence vector
// CHECK-NEXT:      %[[FIRST:.+]] = arith.cmpi eq, %[[CHUNK]], %c0
// CHECK-NEXT:      scf.if %[[FIRST]]
// CHECK-NEXT:        linalg.fill ins(%[[B]]
// CHECK:           %[[SECOND:.+]] = arith.cmpi eq, %[[CHUNK]], %c1
// CHECK-NEXT:      scf.if %[[SECOND]]
// CHECK-NEXT:        linalg.fill ins(%[[C]]
// CHECK:           %[[FLAT:.+]] = memref.subview %[[BUFFER]]
// CHECK-NEXT:      device.copy %{{.+}} to %[[FLAT]] channel 0 : memref<?xf64, #device.stream<0>>
// CHECK:           %[[PART:.+]] = memref.reinterpret_cast %[[BUFFER]]
// CHECK:           device.copy %{{.+}} on %[[EAST]] channel 4 : {{.+}} to memref<2x?xf64, #device.stream<0>>
// CHECK-NEXT:      device.fence channels [0]
// CHECK-NEXT:      linalg.fill ins(%[[A]] : f64) outs(%[[PART]]
// CHECK-NEXT:    }
// CHECK-NEXT:    device.fence channels [4]
// CHECK-NEXT:    memref.dealloc %[[BUFFER]]
func.func @local_work_hides_the_chunks(%a: f64, %b: f64, %c: f64) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %c2 = arith.constant 2 : index
    %c16 = arith.constant 16 : index
    %block = memref.alloc() : !block
    %sum = memref.alloc() : !block
    %west = halo.face low 0 receive [%c2, %c16] within [2, 16] send %block : !block
    halo.exchange %west over #rows chunks 3 commutes {
    ^bb0(%part: !part, %begin: index, %end: index):
      linalg.fill ins(%a : f64) outs(%part : !part)
    } then {
      linalg.fill ins(%b : f64) outs(%sum : !block)
      linalg.fill ins(%c : f64) outs(%sum : !block)
    }
  }
  return
}

// The first face of this exchange has the resources of its own direction.
// CHECK-LABEL: func.func @other_work_waits_and_no_chunk_is_empty(
// CHECK:         memref.alloc() : memref<2xf64, #device.scratchpad>
// CHECK:         device.stream_open <1> {{.+}} channel 5
// CHECK:         scf.for %{{.+}} = %c0 to %c16
// CHECK-NOT:       linalg.fill
// CHECK:           device.fence channels [1]
// CHECK-NEXT:    }
// CHECK-NEXT:    linalg.fill
// CHECK-NEXT:    device.fence channels [5]
func.func @other_work_waits_and_no_chunk_is_empty(%a: f64) {
  device.launch 3 by 1 {
  ^bb0(%x: index, %y: index):
    %c2 = arith.constant 2 : index
    %c16 = arith.constant 16 : index
    %block = memref.alloc() : !block
    %sum = memref.alloc() : !block
    %east = halo.face high 0 receive [%c2, %c16] within [2, 16] send %block : !block
    halo.exchange %east over #rows chunks 100 {
    ^bb0(%part: !part, %begin: index, %end: index):
    } then {
      linalg.fill ins(%a : f64) outs(%sum : !block)
    }
  }
  return
}
