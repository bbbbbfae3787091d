// RUN: hilt-opt %s --split-input-file --verify-diagnostics --device-lower-to-registers \
// RUN:   --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @a_run_counts_bytes_and_names_its_peers(
// CHECK-DAG:     %[[STREAM:.+]] = arith.constant [[#0x30000010]] : i32
// CHECK-DAG:     %[[BYTES:.+]] = arith.constant 40 : i32
// CHECK-DAG:     %[[PEERS:.+]] = arith.constant [[#0x02010201]] : i32
// CHECK-DAG:     %[[CONTROL:.+]] = arith.constant [[#0x2305]] : i32
// CHECK:         device.configure [[#0x100]]
// CHECK-NEXT:    device.configure [[#0x104]], %[[STREAM]]
// CHECK-NEXT:    device.configure [[#0x108]], %[[BYTES]]
// CHECK-NEXT:    device.configure [[#0x10c]], %[[PEERS]]
// CHECK-NEXT:    device.command [[#0x110]], %[[CONTROL]]
func.func @a_run_counts_bytes_and_names_its_peers(%a: memref<5xf64, #device.scratchpad>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %peer = device.tiles (%c1, %c2) to (%c1, %c2)
  %stream = device.stream_view() : memref<5xf64, #device.stream<2>>
  device.dma %a to %stream on %peer channel 5 arrival 3
      : memref<5xf64, #device.scratchpad> to memref<5xf64, #device.stream<2>>
  return
}

// CHECK-LABEL: func.func @a_tag_and_a_burst_lie_in_the_control_words(
// CHECK-DAG:     %[[OPEN:.+]] = arith.constant [[#0x01c00012]] : i32
// CHECK-DAG:     %[[START:.+]] = arith.constant [[#0x00320002]] : i32
// CHECK:         device.command {{.*}}, %[[OPEN]]
// CHECK:         device.command [[#0x110]], %[[START]]
func.func @a_tag_and_a_burst_lie_in_the_control_words(%a: memref<50xf32>, %bytes: index) {
  %c0 = arith.constant 0 : index
  device.stream_open <2> capacity %bytes bytes %bytes from (%c0, %c0) channel 2 tag 7
  %stream = device.stream_view() : memref<50xf32, #device.stream<2>>
  device.dma %a to %stream channel 2 burst 100 : memref<50xf32> to memref<50xf32, #device.stream<2>>
  return
}

// CHECK-LABEL: func.func @loops_go_innermost_first(
// CHECK-DAG:     %[[C1:.+]] = arith.constant 1 : i32
// CHECK-DAG:     %[[C3:.+]] = arith.constant 3 : i32
// CHECK-DAG:     %[[C4:.+]] = arith.constant 4 : i32
// CHECK-DAG:     %[[C5:.+]] = arith.constant 5 : i32
// CHECK-DAG:     %[[C20:.+]] = arith.constant 20 : i32
// CHECK:         device.configure [[#0x234]], %[[C4]]
// CHECK:         device.configure [[#0x238]], %[[C20]]
// CHECK:         device.configure [[#0x240]], %[[C5]]
// CHECK:         device.configure [[#0x244]], %[[C3]]
// CHECK:         device.configure [[#0x248]], %[[C1]]
// CHECK:         device.command [[#0x250]]
func.func @loops_go_innermost_first(%a: memref<3x5xf32, #device.scratchpad>, %value: f32) {
  device.vector move f32 (%value) into %a width 4 : (f32) -> memref<3x5xf32, #device.scratchpad>
  return
}

// -----

func.func @tiles_from_out_of_sight(%peers: !device.tiles, %n: index) {
  // expected-error @below {{straight from the op that makes it}}
  device.signal 1, %n on %peers channel 0
  return
}
