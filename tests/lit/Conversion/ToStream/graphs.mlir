// RUN: hilt-opt %s --convert-to-streams --canonicalize --verify-diagnostics | FileCheck %s

!vector = memref<256xf32>

// CHECK-LABEL: func.func @each_array_gets_a_process(
// CHECK-SAME:    %[[A:[^:]+]]: {{.*}}, %[[B:[^:]+]]: {{.*}}, %[[C:[^:]+]]:
// CHECK:         stream.graph
// CHECK:           %[[RA:.+]] = stream.read "arg0" %[[A]] at 0
// CHECK:           %[[FA:.+]] = stream.fifo %[[RA]] from 0
// CHECK:           %[[RB:.+]] = stream.read "arg1" %[[B]] at 0
// CHECK:           %[[FB:.+]] = stream.fifo %[[RB]] from 0
// CHECK:           %[[S:.+]] = stream.stage "sub0" loops [256] ins(%[[FA]], %[[FB]] :
// CHECK:           ^bb0(%[[X:.+]]: f32, %[[Y:.+]]: f32):
// CHECK:             %[[D:.+]] = arith.subf %[[X]], %[[Y]]
// CHECK:             stream.yield %[[D]]
// CHECK:           %[[FS:.+]] = stream.fifo %[[S]] from 0
// CHECK:           stream.write %[[FS]] to %[[C]] sizes [256] layout strided<[1]>
// CHECK-NOT:     linalg
func.func @each_array_gets_a_process(%a: !vector, %b: !vector, %c: !vector) {
  linalg.sub ins(%a, %b : !vector, !vector) outs(%c : !vector)
  return
}

!early = memref<256xf32, strided<[1], offset: 3>>
!late = memref<256xf32, strided<[1], offset: 10>>

// CHECK-LABEL: func.func @overlapping_views_are_taps_of_one_fifo(
// CHECK:         %[[R:.+]] = stream.read "arg0" %{{.+}} at 3 : memref<300xf32> -> <263, f32>
// CHECK:         %[[F:.+]] = stream.fifo %[[R]]
// CHECK-NOT:     stream.read
// CHECK:         stream.stage {{.*}} ins(%[[F]], %[[F]] :
// CHECK-SAME:      layouts [strided<[1], offset: 7>, strided<[1]>, strided<[1]>]
func.func @overlapping_views_are_taps_of_one_fifo(%a: memref<300xf32>, %b: !vector) {
  %early = memref.subview %a[3] [256] [1] : memref<300xf32> to !early
  %late = memref.subview %a[10] [256] [1] : memref<300xf32> to !late
  linalg.add ins(%late, %early : !late, !early) outs(%b : !vector)
  return
}

!matrix = memref<32x48xf32>

// CHECK-LABEL: func.func @loops_that_continue_each_other_merge(
// CHECK:         stream.stage "square0" loops [1536]
func.func @loops_that_continue_each_other_merge(%a: !matrix, %b: !matrix) {
  linalg.square ins(%a : !matrix) outs(%b : !matrix)
  return
}

// CHECK-LABEL: func.func @an_input_that_every_row_reads_is_loaded(
// CHECK-SAME:    %{{[^:]+}}: {{.*}}, %[[X:[^:]+]]: memref<48xf32>
// CHECK:         %[[ZERO:.+]] = arith.constant 0.0
// CHECK-NOT:     linalg.fill
// CHECK:         %[[F:.+]] = stream.fifo
// CHECK:         stream.stage "matvec0" loops [32, 48] reduces [1] ins(%[[F]], %[[X]], %[[ZERO]] :
// CHECK-SAME:      layouts [strided<[48, 1]>, strided<[0, 1]>, strided<[0, 0]>, strided<[1, 0]>]
func.func @an_input_that_every_row_reads_is_loaded(%a: !matrix, %x: memref<48xf32>, %y: memref<32xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%y : memref<32xf32>)
  linalg.matvec ins(%a, %x : !matrix, memref<48xf32>) outs(%y : memref<32xf32>)
  return
}

// CHECK-LABEL: func.func @a_sum_of_columns_reduces_its_rows(
// CHECK:         stream.stage "vecmat0" loops [32, 48] reduces [0]
func.func @a_sum_of_columns_reduces_its_rows(%x: memref<32xf32>, %a: !matrix, %y: memref<48xf32>) {
  linalg.vecmat ins(%x, %a : memref<32xf32>, !matrix) outs(%y : memref<48xf32>)
  return
}

!inner = memref<32x48xf32, strided<[50, 1], offset: 51>>

// CHECK-LABEL: func.func @a_stage_gives_the_padding_around_its_result(
// CHECK-SAME:    %[[PAD:[^:]+]]: f32
// CHECK-NOT:     linalg.fill
// CHECK:         stream.stage {{.*}} padding(%[[PAD]] : f32)
// CHECK-SAME:      strided<[50, 1], offset: 51>] -> !stream.flow<1700, f32>
// CHECK:         stream.write {{.*}} sizes [1700] layout strided<[1]>
func.func @a_stage_gives_the_padding_around_its_result(%pad: f32, %a: !matrix, %b: memref<34x50xf32>) {
  linalg.fill ins(%pad : f32) outs(%b : memref<34x50xf32>)
  %inner = memref.subview %b[1, 1] [32, 48] [1, 1] : memref<34x50xf32> to !inner
  linalg.square ins(%a : !matrix) outs(%inner : !inner)
  return
}

// CHECK-LABEL: func.func @a_writer_leaves_gaps_alone(
// CHECK:         stream.write {{.*}} sizes [32, 48] layout strided<[50, 1], offset: 51>
func.func @a_writer_leaves_gaps_alone(%a: !matrix, %b: memref<34x50xf32>) {
  %inner = memref.subview %b[1, 1] [32, 48] [1, 1] : memref<34x50xf32> to !inner
  linalg.square ins(%a : !matrix) outs(%inner : !inner)
  return
}
