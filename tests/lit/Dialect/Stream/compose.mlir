// RUN: hilt-opt %s --convert-to-streams=columns=3 --stream-compose --split-input-file \
// RUN:   --verify-diagnostics | FileCheck %s

!vector = memref<256xf32>
!slice = memref<256xf32, strided<[1], offset: 7>>

// CHECK-LABEL: func.func @a_fifo_replaces_the_buffer(
// CHECK:         stream.graph
// CHECK:           %[[S:.+]] = stream.stage "square0"
// CHECK-NOT:       stream.{{write|read|graph}}
// CHECK:           %[[F:.+]] = stream.fifo %[[S]] from 7 : <300, f32> -> <256, f32>
// CHECK:           stream.stage "negf0" loops [256] ins(%[[F]] :
func.func @a_fifo_replaces_the_buffer(%a: memref<300xf32>, %c: !vector) {
  %b = memref.alloc() : memref<300xf32>
  linalg.square ins(%a : memref<300xf32>) outs(%b : memref<300xf32>)
  %slice = memref.subview %b[7] [256] [1] : memref<300xf32> to !slice
  linalg.negf ins(%slice : !slice) outs(%c : !vector)
  return
}

// -----

!vector = memref<256xf32>

// CHECK-LABEL: func.func @a_result_is_still_written(
// CHECK-SAME:    %{{[^:]+}}: {{.*}}, %[[B:[^:]+]]: {{.*}}, %{{[^:]+}}:
// CHECK:         %[[S:.+]] = stream.stage "square0"
// CHECK:         %[[OUT:.+]] = stream.fifo %[[S]]
// CHECK:         stream.write %[[OUT]] to %[[B]]
// CHECK-NEXT:    %[[ON:.+]] = stream.fifo %[[S]]
// CHECK-NEXT:    stream.stage "negf0" loops [256] ins(%[[ON]] :
func.func @a_result_is_still_written(%a: !vector, %b: !vector, %c: !vector) {
  linalg.square ins(%a : !vector) outs(%b : !vector)
  linalg.negf ins(%b : !vector) outs(%c : !vector)
  return
}

// -----

!vector = memref<256xf32>

// CHECK-LABEL: func.func @what_is_read_later_is_still_written(
// CHECK:         %[[B:.+]] = memref.alloc
// CHECK:         stream.write %{{.+}} to %[[B]]
// CHECK-NOT:     stream.graph
// CHECK:         stream.stage "negf0"
func.func @what_is_read_later_is_still_written(%a: !vector, %c: !vector, %i: index) -> f32 {
  %b = memref.alloc() : !vector
  linalg.square ins(%a : !vector) outs(%b : !vector)
  linalg.negf ins(%b : !vector) outs(%c : !vector)
  %element = memref.load %b[%i] : !vector
  return %element : f32
}

// -----

!vector = memref<256xf32>

// CHECK-LABEL: func.func @ops_in_place_write_only_the_last_values(
// CHECK:         stream.stage "square0"
// CHECK-NOT:     stream.{{write|graph}}
// CHECK:         stream.stage "negf0"
// CHECK:         stream.write
func.func @ops_in_place_write_only_the_last_values(%a: !vector) {
  linalg.square ins(%a : !vector) outs(%a : !vector)
  linalg.negf ins(%a : !vector) outs(%a : !vector)
  return
}

// -----

!square = memref<32x32xf32>

// CHECK-LABEL: func.func @orders_differ(
// CHECK-COUNT-2: stream.graph
func.func @orders_differ(%a: !square, %b: !square, %c: !square) {
  linalg.square ins(%a : !square) outs(%b : !square)
  // expected-remark @below {{the buffer from 'square0' to 'transpose0' stays: 'transpose0' does not read the elements in the order in which 'square0' writes them}}
  linalg.transpose ins(%b : !square) outs(%c : !square) permutation = [1, 0]
  return
}

// -----

!vector = memref<64xf32>

func.func @a_reduction_ends_first(%x: !vector, %a: memref<64x64xf32>, %y: !vector, %z: !vector) {
  linalg.vecmat ins(%x, %a : !vector, memref<64x64xf32>) outs(%y : !vector)
  // expected-remark @below {{'vecmat0' has its results only when it ends}}
  linalg.negf ins(%y : !vector) outs(%z : !vector)
  return
}

// -----

!whole = memref<256xf32>
!half = memref<128xf32, strided<[1]>>

func.func @only_a_part_is_new(%a: memref<128xf32>, %b: !whole, %c: !whole) {
  %half = memref.subview %b[0] [128] [1] : !whole to !half
  linalg.square ins(%a : memref<128xf32>) outs(%half : !half)
  // expected-remark @below {{'square0' does not write all the rows that 'negf0' reads}}
  linalg.negf ins(%b : !whole) outs(%c : !whole)
  return
}

// -----

!vector = memref<256xf32>

func.func @the_core_comes_between(%a: !vector, %b: !vector, %c: !vector, %i: index, %x: f32) {
  linalg.square ins(%a : !vector) outs(%b : !vector)
  memref.store %x, %b[%i] : !vector
  // expected-remark @below {{an op between them needs the producer to have finished}}
  linalg.negf ins(%b : !vector) outs(%c : !vector)
  return
}

// -----

!vector = memref<256xf32>
!early = memref<256xf32, strided<[1]>>
!late = memref<256xf32, strided<[1], offset: 7>>

// CHECK-LABEL: func.func @a_writer_may_follow_a_reader(
// CHECK:         stream.graph
// CHECK-NOT:     stream.graph
func.func @a_writer_may_follow_a_reader(%a: memref<300xf32>, %b: !vector) {
  %early = memref.subview %a[0] [256] [1] : memref<300xf32> to !early
  %late = memref.subview %a[7] [256] [1] : memref<300xf32> to !late
  linalg.square ins(%late : !late) outs(%b : !vector)
  linalg.negf ins(%b : !vector) outs(%early : !early)
  return
}

// CHECK-LABEL: func.func @a_writer_must_not_overtake_a_reader(
// CHECK-COUNT-2: stream.graph
func.func @a_writer_must_not_overtake_a_reader(%a: memref<300xf32>, %b: !vector) {
  %early = memref.subview %a[0] [256] [1] : memref<300xf32> to !early
  %late = memref.subview %a[7] [256] [1] : memref<300xf32> to !late
  linalg.square ins(%early : !early) outs(%b : !vector)
  // expected-remark @below {{'negf1' overwrites memory that 'square1' may still use}}
  linalg.negf ins(%b : !vector) outs(%late : !late)
  return
}

// -----

!vector = memref<256xf32>
!half = memref<256xf32, strided<[1]>>
!even = memref<256xf32, strided<[2]>>

func.func @rates_differ(%a: memref<512xf32>, %b: memref<512xf32>, %c: !vector) {
  linalg.square ins(%a : memref<512xf32>) outs(%b : memref<512xf32>)
  %half = memref.subview %b[0] [256] [1] : memref<512xf32> to !half
  %even = memref.subview %b[0] [256] [2] : memref<512xf32> to !even
  // expected-remark @below {{paths that join would advance at different rates}}
  linalg.add ins(%half, %even : !half, !even) outs(%c : !vector)
  return
}

// -----

!vector = memref<256xf32>

func.func @four_stages_on_three_tiles(%a: !vector) {
  linalg.square ins(%a : !vector) outs(%a : !vector)
  linalg.square ins(%a : !vector) outs(%a : !vector)
  linalg.square ins(%a : !vector) outs(%a : !vector)
  // expected-remark @below {{the buffer from 'square2' to 'square3' stays: the mesh has no tile left}}
  linalg.square ins(%a : !vector) outs(%a : !vector)
  return
}
