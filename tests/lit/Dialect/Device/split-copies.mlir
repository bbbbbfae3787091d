// RUN: hilt-opt %s --device-split-copies --canonicalize | FileCheck %s

!spm = memref<3x4x8xf32, #device.scratchpad>

// CHECK-LABEL: func.func @a_contiguous_copy_is_one_run(
// CHECK-NOT:     scf.for
// CHECK:         device.dma {{.*}} channel 2 burst 64 : memref<96xf32{{.*}} to memref<96xf32
func.func @a_contiguous_copy_is_one_run(%a: memref<3x4x8xf32>, %b: !spm) {
  device.copy %a to %b channel 2 burst 64 : memref<3x4x8xf32> to !spm
  return
}

// CHECK-LABEL: func.func @only_the_dimension_with_a_gap_is_a_loop(
// CHECK-DAG:     %[[C3:.+]] = arith.constant 3 :
// CHECK:         scf.for %{{.+}} = %{{.+}} to %[[C3]]
// CHECK-NOT:       scf.for
// CHECK:           device.dma {{.*}} : memref<32xf32
func.func @only_the_dimension_with_a_gap_is_a_loop(%a: memref<3x4x8xf32, strided<[64, 8, 1]>>, %b: !spm) {
  device.copy %a to %b channel 0 : memref<3x4x8xf32, strided<[64, 8, 1]>> to !spm
  return
}

// CHECK-LABEL: func.func @a_dimension_of_one_hides_no_run(
// CHECK-NOT:     scf.for
// CHECK:         device.dma {{.*}} : memref<24xi8
func.func @a_dimension_of_one_hides_no_run(%a: memref<3x1x8xi8, strided<[8, 100, 1]>>,
                                           %b: memref<3x1x8xi8, #device.scratchpad>) {
  device.copy %a to %b channel 0
      : memref<3x1x8xi8, strided<[8, 100, 1]>> to memref<3x1x8xi8, #device.scratchpad>
  return
}

// CHECK-LABEL: func.func @a_strided_row_goes_element_by_element(
// CHECK:         scf.for
// CHECK:           device.dma {{.*}} : memref<1xf64
func.func @a_strided_row_goes_element_by_element(%a: memref<5xf64, strided<[2]>>,
                                                 %b: memref<5xf64, #device.scratchpad>) {
  device.copy %a to %b channel 0 : memref<5xf64, strided<[2]>> to memref<5xf64, #device.scratchpad>
  return
}

// CHECK-LABEL: func.func @dynamic_rows_merge_if_they_turn_out_whole(
// CHECK:         %[[WHOLE:.+]] = arith.cmpi eq
// CHECK:         %[[LENGTH:.+]] = arith.select %[[WHOLE]]
// CHECK:         %[[ANY:.+]] = arith.cmpi ne, %[[LENGTH]]
// CHECK:         scf.if %[[ANY]]
// CHECK:           scf.for
// CHECK:             %[[STREAM:.+]] = device.stream_view(%[[LENGTH]])
// CHECK:             device.dma %{{.+}} to %[[STREAM]] on %{{.+}} channel 1 arrival 3
func.func @dynamic_rows_merge_if_they_turn_out_whole(
    %a: memref<4x?xf32, strided<[16, 1]>, #device.scratchpad>, %n: index, %x: index) {
  %stream = device.stream_view(%n) : memref<4x?xf32, #device.stream<2>>
  %peer = device.tiles (%x, %x) to (%x, %x)
  device.copy %a to %stream on %peer channel 1 arrival 3
      : memref<4x?xf32, strided<[16, 1]>, #device.scratchpad> to memref<4x?xf32, #device.stream<2>>
  return
}

!turned = memref<8x3x4xf32, strided<[1, 32, 8]>>
!turned_spm = memref<8x3x4xf32, strided<[1, 32, 8]>, #device.scratchpad>

// CHECK-LABEL: func.func @dimensions_merge_in_any_order(
// CHECK-NOT:     scf.for
// CHECK:         device.dma {{.*}} : memref<96xf32
func.func @dimensions_merge_in_any_order(%a: !turned, %b: !turned_spm) {
  device.copy %a to %b channel 0 : !turned to !turned_spm
  return
}

// CHECK-LABEL: func.func @a_stream_keeps_its_order(
// CHECK:         device.dma {{.*}} : memref<1xf32
func.func @a_stream_keeps_its_order(%a: !turned_spm) {
  %stream = device.stream_view() : memref<8x3x4xf32, #device.stream<0>>
  device.copy %a to %stream channel 0 : !turned_spm to memref<8x3x4xf32, #device.stream<0>>
  return
}

// CHECK-LABEL: func.func @loops_that_continue_each_other_are_one(
// CHECK:         scf.for %{{.+}} to %c12
// CHECK-NOT:       scf.for
// CHECK:           device.dma {{.*}} : memref<8xf32
func.func @loops_that_continue_each_other_are_one(%a: memref<3x4x8xf32, strided<[40, 10, 1]>>, %b: !spm) {
  device.copy %a to %b channel 0 : memref<3x4x8xf32, strided<[40, 10, 1]>> to !spm
  return
}

!small = memref<4x3xf32, #device.scratchpad>

// CHECK-LABEL: func.func @the_end_of_a_row_joins_the_next_if_they_touch(
// CHECK:         scf.for {{.*}} iter_args
// CHECK:         device.dma {{.*}} channel 0 : memref<?xf32
// CHECK:         device.dma {{.*}} channel 0 : memref<?xf32
// CHECK-NOT:     iter_args
// CHECK:         device.dma {{.*}} channel 1 : memref<1xf32
func.func @the_end_of_a_row_joins_the_next_if_they_touch(
    %touching: memref<4x3xf32, strided<[5, 2]>>, %apart: memref<4x3xf32, strided<[7, 2]>>, %b: !small) {
  device.copy %touching to %b channel 0 : memref<4x3xf32, strided<[5, 2]>> to !small
  device.copy %apart to %b channel 1 : memref<4x3xf32, strided<[7, 2]>> to !small
  return
}

// CHECK-LABEL: func.func @a_dimension_reversed_at_both_ends_is_a_run(
// CHECK-NOT:     scf.for
// CHECK:         device.dma {{.*}} : memref<5xf32
func.func @a_dimension_reversed_at_both_ends_is_a_run(
    %a: memref<5xf32, strided<[-1], offset: 4>>,
    %b: memref<5xf32, strided<[-1], offset: 4>, #device.scratchpad>) {
  device.copy %a to %b channel 0 : memref<5xf32, strided<[-1], offset: 4>>
      to memref<5xf32, strided<[-1], offset: 4>, #device.scratchpad>
  return
}

// CHECK-LABEL: func.func @an_empty_copy_is_no_run(
// CHECK-NEXT:    return
func.func @an_empty_copy_is_no_run(%a: memref<4x0xf32>, %b: memref<4x0xf32, #device.scratchpad>) {
  device.copy %a to %b channel 0 : memref<4x0xf32> to memref<4x0xf32, #device.scratchpad>
  return
}
