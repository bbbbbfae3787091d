// RUN: hilt-opt %s --convert-to-streams=columns=3 --stream-compose --stream-share-readers \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

!vector = memref<256xf32>
!early = memref<256xf32, strided<[1], offset: 2>>
!late = memref<256xf32, strided<[1], offset: 9>>

// CHECK-LABEL: func.func @one_reader_feeds_two_stages(
// CHECK:         stream.read {{.*}} at 2 : memref<300xf32> -> <263, f32>
// CHECK:         %[[FORK:.+]] = stream.stage "arg0"
// CHECK-NOT:     stream.read
// CHECK:         %[[EARLY:.+]] = stream.fifo %[[FORK]] from 0
// CHECK:         stream.stage "square0" loops [256] ins(%[[EARLY]] :
// CHECK-NOT:     stream.read
// CHECK:         %[[LATE:.+]] = stream.fifo %[[FORK]] from 7
// CHECK:         stream.stage "negf0" loops [256] ins(%[[LATE]] :
func.func @one_reader_feeds_two_stages(%a: memref<300xf32>, %b: !vector, %c: !vector) {
  %early = memref.subview %a[2] [256] [1] : memref<300xf32> to !early
  %late = memref.subview %a[9] [256] [1] : memref<300xf32> to !late
  linalg.square ins(%early : !early) outs(%b : !vector)
  linalg.negf ins(%late : !late) outs(%c : !vector)
  return
}

// -----

!vector = memref<256xf32>
!first = memref<256xf32, strided<[1]>>
!second = memref<256xf32, strided<[1], offset: 256>>

// CHECK-LABEL: func.func @ranges_apart_keep_their_readers(
// CHECK-COUNT-2: stream.read "arg0"
func.func @ranges_apart_keep_their_readers(%a: memref<512xf32>, %b: !vector, %c: !vector) {
  %first = memref.subview %a[0] [256] [1] : memref<512xf32> to !first
  %second = memref.subview %a[256] [256] [1] : memref<512xf32> to !second
  linalg.square ins(%first : !first) outs(%b : !vector)
  linalg.add ins(%b, %second : !vector, !second) outs(%c : !vector)
  return
}

// -----

!vector = memref<64xf32>
!matrix = memref<64x64xf32>

// CHECK-LABEL: func.func @atax_reads_its_matrix_twice(
// CHECK-COUNT-2: stream.read "arg0"
func.func @atax_reads_its_matrix_twice(%a: !matrix, %x: !vector, %t: !vector, %y: !vector) {
  linalg.matvec ins(%a, %x : !matrix, !vector) outs(%t : !vector)
  // expected-remark @below {{'vecmat0' shares no reader with 'matvec0': it depends on 'matvec0' through a reduction}}
  linalg.vecmat ins(%t, %a : !vector, !matrix) outs(%y : !vector)
  return
}

// -----

!vector = memref<256xf32>

// CHECK-LABEL: func.func @a_fork_needs_a_tile(
// CHECK-COUNT-2: stream.read "arg0"
func.func @a_fork_needs_a_tile(%a: !vector, %b: !vector) {
  linalg.square ins(%a : !vector) outs(%b : !vector)
  linalg.negf ins(%b : !vector) outs(%b : !vector)
  // expected-remark @below {{'add0' shares no reader with 'square0': the mesh has no tile left}}
  linalg.add ins(%a, %b : !vector, !vector) outs(%b : !vector)
  return
}
