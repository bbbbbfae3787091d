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

// -----

func.func @a_reduced_difference(%a: memref<4xf32, #device.scratchpad>, %s: f32) {
  // expected-error @below {{cannot reduce by sub}}
  device.vector reduce sub f32 (%a, %s) into %a width 1
      : (memref<4xf32, #device.scratchpad>, f32) -> memref<4xf32, #device.scratchpad>
  return
}

// -----

func.func @no_identity(%a: memref<4xf32, #device.scratchpad>) {
  // expected-error @below {{expects a scalar identity}}
  device.vector reduce add f32 (%a, %a) into %a width 1
      : (memref<4xf32, #device.scratchpad>, memref<4xf32, #device.scratchpad>)
      -> memref<4xf32, #device.scratchpad>
  return
}

// -----

func.func @a_reduction_that_writes_every_point(%a: memref<4xf32, #device.scratchpad>, %s: f32) {
  // expected-error @below {{expects a target whose last stride is 0}}
  device.vector reduce add f32 (%a, %s) into %a width 1
      : (memref<4xf32, #device.scratchpad>, f32) -> memref<4xf32, #device.scratchpad>
  return
}

// -----

func.func @no_signed_source(%a: memref<4xi8, #device.scratchpad>) {
  // expected-error @below {{has no memref of i8 to read as signed at 1}}
  device.vector move i32 (%a) signed [1] into %a width 1
      : (memref<4xi8, #device.scratchpad>) -> memref<4xi8, #device.scratchpad>
  return
}

// -----

func.func @a_saturated_word(%a: memref<4xi32, #device.scratchpad>, %s: i32) {
  // expected-error @below {{can saturate only a target of i8}}
  device.vector move i32 (%s) into %a saturate signed width 1
      : (i32) -> memref<4xi32, #device.scratchpad>
  return
}

// -----

func.func @a_half_word(%a: memref<4xi8, #device.scratchpad>, %s: i64) {
  // expected-error @below {{expects words of 1, 4 or 8 bytes}}
  device.move %s to %a word 2 width 1 : i64 to memref<4xi8, #device.scratchpad>
  return
}

// -----

func.func @a_move_to_another_shape(%a: memref<4xi8, #device.scratchpad>, %b: memref<8xi8, #device.scratchpad>) {
  // expected-error @below {{expects one shape and element type}}
  device.move %a to %b word 1 width 1
      : memref<4xi8, #device.scratchpad> to memref<8xi8, #device.scratchpad>
  return
}

// -----

func.func @a_move_of_strided_rows(%a: memref<4xi8, strided<[2]>, #device.scratchpad>, %s: i64) {
  // expected-error @below {{expects contiguous rows of scalars}}
  device.move %s to %a word 1 width 1 : i64 to memref<4xi8, strided<[2]>, #device.scratchpad>
  return
}

// -----

func.func @a_broken_word(%a: memref<6xi8, #device.scratchpad>, %s: i64) {
  // expected-error @below {{expects rows of whole words}}
  device.move %s to %a word 4 width 1 : i64 to memref<6xi8, #device.scratchpad>
  return
}

// -----

func.func @a_move_with_four_loops(%a: memref<2x2x2x8xi8, #device.scratchpad>, %s: i64) {
  // expected-error @below {{needs more than 3 loops}}
  device.move %s to %a word 4 width 1 : i64 to memref<2x2x2x8xi8, #device.scratchpad>
  return
}

// -----

func.func @a_table_of_two_dimensions(%a: memref<2x2xi32, #device.scratchpad>) {
  // expected-error @below {{expects a table of rank 1}}
  device.gather %a[%a] into %a width 1 : memref<2x2xi32, #device.scratchpad>
      [memref<2x2xi32, #device.scratchpad>] -> memref<2x2xi32, #device.scratchpad>
  return
}

// -----

func.func @a_gather_that_converts(%a: memref<4xi32, #device.scratchpad>, %b: memref<4xf32, #device.scratchpad>) {
  // expected-error @below {{cannot put elements of}}
  device.gather %a[%a] into %b width 1 : memref<4xi32, #device.scratchpad>
      [memref<4xi32, #device.scratchpad>] -> memref<4xf32, #device.scratchpad>
  return
}

// -----

func.func @too_few_indices(%a: memref<4xi32, #device.scratchpad>, %b: memref<5xi32, #device.scratchpad>) {
  // expected-error @below {{expects indices and a target of one shape}}
  device.gather %a[%a] into %b width 1 : memref<4xi32, #device.scratchpad>
      [memref<4xi32, #device.scratchpad>] -> memref<5xi32, #device.scratchpad>
  return
}

// -----

func.func @no_callee() {
  // expected-error @below {{@missing is not a function}}
  device.launch_func 1 by 1 @missing()
  return
}

// -----

func.func @a_strided_stream() {
  // expected-error @below {{expects a type without a layout}}
  %s = device.stream_view() : memref<4xf32, strided<[2]>, #device.stream<0>>
  return
}

// -----

func.func @a_stream_without_its_size() {
  // expected-error @below {{expects 1 dynamic sizes, got 0}}
  %s = device.stream_view() : memref<?xf32, #device.stream<0>>
  return
}

// -----

!spm = memref<4xf32, #device.scratchpad>
func.func @an_arrival_in_global_memory(%a: !spm, %b: memref<4xf32>) {
  // expected-error @below {{cannot count arrivals in global memory}}
  device.copy %a to %b channel 0 arrival 1 : !spm to memref<4xf32>
  return
}

// -----

!spm = memref<4xcomplex<f32>, #device.scratchpad>
func.func @a_copy_of_pairs(%a: !spm, %b: !spm) {
  // expected-error @below {{must be strided memref of integer or index or floating-point values}}
  device.copy %a to %b channel 0 : !spm to !spm
  return
}

// -----

!spm = memref<4xi32, #device.scratchpad>
func.func @a_comparison_without_a_relation(%a: !spm, %s: f32) {
  // expected-error @below {{expects a relation if and only if it compares}}
  device.vector compare f32 (%s, %s) into %a width 1 : (f32, f32) -> !spm
  return
}

// -----

!spm = memref<2x2x2x2xf32, #device.scratchpad>
func.func @a_vector_of_four_loops(%a: !spm, %s: f32) {
  // expected-error @below {{expects at most 3 dimensions, got 4}}
  device.vector move f32 (%s) into %a width 1 : (f32) -> !spm
  return
}

// -----

!spm = memref<2x2xi32, #device.scratchpad>
func.func @a_ramp_of_another_rank(%a: !spm, %i: index) {
  %ramp = device.ramp %i steps [%i]
  // expected-error @below {{expects a ramp with 2 steps, got 1}}
  device.vector move i32 (%ramp) into %a width 1 : (!device.ramp) -> !spm
  return
}

// -----

!short = memref<4xf32, #device.scratchpad>
!long = memref<5xf32, #device.scratchpad>
func.func @a_source_of_another_shape(%a: !long, %b: !short) {
  // expected-error @below {{expects sources shaped like}}
  device.vector move f32 (%a) into %b width 1 : (!long) -> !short
  return
}

// -----

!inputs = memref<3x8xi8, #device.scratchpad>
!sums = memref<2x8xi32, #device.scratchpad>
func.func @too_few_sums(%i: index, %a: !inputs, %b: !sums) {
  // expected-error @below {{expects a row of sums for each of 3 inputs, got 2}}
  device.crossbar_multiply %i by %a into %b : !inputs into !sums
  return
}
