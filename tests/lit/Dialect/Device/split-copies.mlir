// RUN: hilt-opt %s --device-split-copies --canonicalize | FileCheck %s

!spm = memref<3x4x8xf32, #device.scratchpad>

// CHECK-LABEL: func.func @a_contiguous_copy_is_one_run(
// CHECK-NOT:     scf.for
// CHECK:         device.dma {{.*}} channel 2 : memref<96xf32{{.*}} to memref<96xf32
func.func @a_contiguous_copy_is_one_run(%a: memref<3x4x8xf32>, %b: !spm) {
  device.copy %a to %b channel 2 : memref<3x4x8xf32> to !spm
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
