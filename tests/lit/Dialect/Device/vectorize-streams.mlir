// RUN: hilt-opt %s --split-input-file --verify-diagnostics --device-vectorize=width=4 --canonicalize \
// RUN:   | FileCheck %s

!source = memref<16xf32, #device.stream<0>>
!sink = memref<16xf32, #device.stream<1>>

// CHECK-LABEL: func.func @one_descriptor_pops_and_pushes_in_place(
// CHECK-NOT:     memref.alloc
// CHECK:         device.vector {{.*}}#device.stream<0>{{.*}}#device.stream<1>
// CHECK-NOT:     device.vector
func.func @one_descriptor_pops_and_pushes_in_place() {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %source = device.stream_view() : !source
    %sink = device.stream_view() : !sink
    linalg.sqrt ins(%source : !source) outs(%sink : !sink)
  }
  return
}

// CHECK-LABEL: func.func @an_element_that_is_read_twice_is_popped_once(
// CHECK:         memref.alloc
// CHECK:         device.vector move {{.*}}#device.stream<0>
// CHECK-NOT:     device.vector {{.*}}#device.stream<0>
// CHECK:         device.vector mul {{.*}}#device.stream<1>
func.func @an_element_that_is_read_twice_is_popped_once() {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %source = device.stream_view() : !source
    %sink = device.stream_view() : !sink
    linalg.square ins(%source : !source) outs(%sink : !sink)
  }
  return
}

// -----

!source = memref<16xf32, #device.stream<0>>
!buffer = memref<16xf32, #device.scratchpad>

func.func @one_stream_as_two_operands(%b: !buffer) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %source = device.stream_view() : !source
    // expected-error @below {{can take a stream only once}}
    linalg.add ins(%source, %source : !source, !source) outs(%b : !buffer)
  }
  return
}

// -----

!source = memref<4x4xf32, #device.stream<0>>
!buffer = memref<4x4xf32, #device.scratchpad>

func.func @two_loops(%b: !buffer) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %source = device.stream_view() : !source
    // expected-error @below {{can take a stream only along one parallel loop}}
    linalg.sqrt ins(%source : !source) outs(%b : !buffer)
  }
  return
}

// -----

!source = memref<?xf32, #device.stream<0>>
!buffer = memref<?xf32, #device.scratchpad>

func.func @an_open_length(%b: !buffer, %length: index) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %source = device.stream_view(%length) : !source
    // expected-error @below {{needs a stream as a view of bounded size}}
    linalg.sqrt ins(%source : !source) outs(%b : !buffer)
  }
  return
}

// -----

!source = memref<16xi16, #device.stream<0>>
!buffer = memref<16xi16, #device.scratchpad>

func.func @halves(%b: !buffer) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %source = device.stream_view() : !source
    // expected-error @below {{cannot give the vector unit a stream of 'i16'}}
    linalg.copy ins(%source : !source) outs(%b : !buffer)
  }
  return
}
