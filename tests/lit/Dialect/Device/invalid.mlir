// RUN: hilt-opt %s --split-input-file --verify-diagnostics

func.func @nested_launches() {
  device.launch 2 by 2 {
  ^bb0(%x: index, %y: index):
    // expected-error @below {{cannot be nested in another launch}}
    device.launch 1 by 1 {
    ^bb0(%u: index, %v: index):
    }
  }
  return
}

// -----

func.func @a_launch_without_a_position() {
  // expected-error @below {{expects the tile's column and row}}
  device.launch 2 by 2 {
    device.barrier
  }
  return
}

// -----

func.func private @body(index, index)

func.func @a_callee_of_another_type(%a: f32) {
  // expected-error @below {{expects a function of type '(index, index, f32) -> ()'}}
  device.launch_func 1 by 1 @body(%a) : f32
  return
}

// -----

func.func @global_to_global(%a: memref<4xf32>) {
  // expected-error @below {{cannot have both ends in global memory}}
  device.copy %a to %a channel 0 : memref<4xf32> to memref<4xf32>
  return
}

// -----

func.func @global_to_a_peer(%a: memref<4xf32>, %b: memref<4xf32, #device.scratchpad>, %t: !device.tiles) {
  // expected-error @below {{cannot have both peers and an end in global memory}}
  device.copy %a to %b on %t channel 0 : memref<4xf32> to memref<4xf32, #device.scratchpad>
  return
}

// -----

func.func @two_shapes(%a: memref<4xf32>, %b: memref<5xf32, #device.scratchpad>) {
  // expected-error @below {{expects one shape and element type}}
  device.copy %a to %b channel 0 : memref<4xf32> to memref<5xf32, #device.scratchpad>
  return
}

// -----

func.func @a_strided_run(%a: memref<4xf32, strided<[2]>>, %b: memref<4xf32, #device.scratchpad>) {
  // expected-error @below {{expects views of rank 1 and stride 1}}
  device.dma %a to %b channel 0 : memref<4xf32, strided<[2]>> to memref<4xf32, #device.scratchpad>
  return
}

// -----

func.func @an_event_of_the_runtime(%n: index) {
  // expected-error @below {{names an event which the runtime leaves free}}
  device.wait 31, %n
  return
}

// -----

func.func @no_such_channel() {
  // expected-error @below {{expects channels below 8, got 8}}
  device.fence channels [0, 8]
  return
}

// -----

// expected-error @below {{expected a stream below 8, got 8}}
func.func private @no_such_stream(memref<4xf32, #device.stream<8>>)

// -----

func.func @integer_division(%a: memref<4xi32, #device.scratchpad>, %b: i32) {
  // expected-error @below {{has no div on i32}}
  device.vector div i32 (%b, %b) into %a width 1 : (i32, i32) -> memref<4xi32, #device.scratchpad>
  return
}

// -----

func.func @a_source_of_another_type(%a: memref<4xf32, #device.scratchpad>, %b: f64) {
  // expected-error @below {{expects values of '(f32) -> f32', got '(f64) -> f32'}}
  device.vector move f32 (%b) into %a width 1 : (f64) -> memref<4xf32, #device.scratchpad>
  return
}

// -----

func.func @a_vector_in_global_memory(%a: memref<4xf32>, %b: f32) {
  // expected-error @below {{reaches only the scratchpad and streams}}
  device.vector move f32 (%b) into %a width 1 : (f32) -> memref<4xf32>
  return
}

// -----

func.func @transposed_weights(%i: index, %w: memref<4x4xi8, strided<[1, 4]>, #device.scratchpad>) {
  // expected-error @below {{expects contiguous rows}}
  device.crossbar_program %i with %w : memref<4x4xi8, strided<[1, 4]>, #device.scratchpad>
  return
}
