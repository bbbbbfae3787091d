// RUN: hilt-opt %s --split-input-file --stream-size-fifos="depths=s_t=100,a_s=3" \
// RUN:   --convert-streams-to-device --canonicalize | FileCheck %s

!flow = !stream.flow<64, f32>

// The reader's FIFO holds 48 bytes, so its bursts are cut short. The FIFO
// between the stages is deeper than the hardware's, and gets a ring.
// CHECK-LABEL: func.func @each_stage_has_a_tile(
// CHECK-DAG:     %[[C48:.+]] = arith.constant 48 : index
// CHECK-DAG:     %[[C1600:.+]] = arith.constant 1600 : index
// CHECK:         device.launch 2 by 1
// CHECK:         scf.if
// CHECK:           device.stream_open <0> capacity %[[C48]] {{.*}} tag 1{{$}}
// CHECK:           device.copy {{.*}} channel 0 burst 36 : {{.*}} to memref<64xf32, #device.stream<0>>
// CHECK:           device.copy {{.*}} on %{{.+}} channel 1 : memref<64xf32, #device.stream<1>> to memref<64xf32, #device.stream<0>>
// CHECK:           scf.for
// CHECK:             linalg.generic {{.*}} ins({{.*}} #device.stream<0>>) outs({{.*}} #device.stream<1>>)
// CHECK:               arith.negf
// CHECK:         scf.if
// CHECK:           %[[RING:.+]] = memref.alloc() : memref<2048xi8, #device.scratchpad>
// CHECK:           device.stream_open <0> capacity %[[C1600]] {{.*}} tag 2 backing %[[RING]]
// CHECK:           device.copy {{.*}} channel 1 burst 128 : memref<64xf32, #device.stream<1>> to
// CHECK:               math.sqrt
func.func @each_stage_has_a_tile(%a: memref<64xf32>, %b: memref<64xf32>) {
  stream.graph on #stream.machine<columns = 2> {
    %x = stream.read "a" %a at 0 : memref<64xf32> -> <64, f32>
    %in = stream.fifo %x from 0 : <64, f32> -> <64, f32>
    %y = stream.stage "s" loops [64] step 16 ins(%in : !flow)
        layouts [strided<[1]>, strided<[1]>] -> !flow {
    ^bb0(%e: f32):
      %0 = arith.negf %e : f32
      stream.yield %0 : f32
    }
    %link = stream.fifo %y from 0 : <64, f32> -> <64, f32>
    %z = stream.stage "t" loops [64] step 16 ins(%link : !flow)
        layouts [strided<[1]>, strided<[1]>] -> !flow {
    ^bb0(%e: f32):
      %0 = math.sqrt %e : f32
      stream.yield %0 : f32
    }
    %out = stream.fifo %z from 0 : <64, f32> -> <64, f32>
    stream.write %out to %b sizes [64] layout strided<[1]> : <64, f32> to memref<64xf32>
  }
  return
}

// -----

!flow = !stream.flow<64, f32>
!long = !stream.flow<69, f32>

// CHECK-LABEL: func.func @taps_share_a_line_buffer_and_a_staged_step_is_one_run(
// CHECK:         %[[LINES:.+]] = memref.alloc() : memref<21xf32, #device.scratchpad>
// CHECK:         %[[SLOTS:.+]] = memref.alloc() : memref<32xf32, #device.scratchpad>
// CHECK:         device.vector {{.*}}memref<5xf32, #device.stream<0>>
// CHECK:         scf.for
// CHECK:           device.vector {{.*}}#device.stream<0>>
// CHECK:           memref.reinterpret_cast %[[LINES]] to offset: [5]
// CHECK:           memref.reinterpret_cast %[[LINES]] to offset: [0]
// CHECK:           linalg.generic
// CHECK:           device.fence
// CHECK:           %[[SLOT:.+]] = memref.reinterpret_cast %[[SLOTS]]
// CHECK:           device.copy %[[SLOT]] to %{{.+}} on
// CHECK:           %[[KEPT:.+]] = memref.reinterpret_cast %[[LINES]] to offset: [16], sizes: [5]
// CHECK:           linalg.copy ins(%[[KEPT]]
func.func @taps_share_a_line_buffer_and_a_staged_step_is_one_run(%a: memref<69xf32>, %b: memref<64xf32>) {
  stream.graph on #stream.machine<columns = 2> {
    %x = stream.read "a" %a at 0 : memref<69xf32> -> <69, f32>
    %in = stream.fifo %x from 0 : <69, f32> -> <69, f32>
    %y = stream.stage "s" loops [64] step 16 staged ins(%in, %in : !long, !long)
        layouts [strided<[1], offset: 5>, strided<[1]>, strided<[1]>] -> !flow {
    ^bb0(%next: f32, %this: f32):
      %0 = arith.subf %next, %this : f32
      stream.yield %0 : f32
    }
    %link = stream.fifo %y from 0 : <64, f32> -> <64, f32>
    %z = stream.stage "t" loops [64] step 16 ins(%link : !flow)
        layouts [strided<[1]>, strided<[1]>] -> !flow {
    ^bb0(%e: f32):
      stream.yield %e : f32
    }
    %out = stream.fifo %z from 0 : <64, f32> -> <64, f32>
    stream.write %out to %b sizes [64] layout strided<[1]> : <64, f32> to memref<64xf32>
  }
  return
}
