// RUN: hilt-opt %s --device-place-scratchpad=bytes=1000 | FileCheck %s

!far = memref<8xf32>
!row = memref<8xf32, #device.scratchpad>

// CHECK-LABEL: func.func @a_buffer_lives_until_the_fence_of_its_unit(
// CHECK:         device.buffer at 0
// CHECK:         device.buffer at 32
// CHECK:         device.buffer at 0
func.func @a_buffer_lives_until_the_fence_of_its_unit(%far: !far) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : !row
    %b = memref.alloc() : !row
    %c = memref.alloc() : !row
    device.copy %a to %far channel 0 : !row to !far
    device.fence channels [1] vector
    device.copy %far to %b channel 1 : !far to !row
    device.fence channels [0]
    device.copy %far to %c channel 1 : !far to !row
  }
  return
}

// CHECK-LABEL: func.func @a_fence_that_may_not_run_ends_nothing(
// CHECK:         device.buffer at 0
// CHECK:         device.buffer at 32
func.func @a_fence_that_may_not_run_ends_nothing(%far: !far, %maybe: i1) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : !row
    %b = memref.alloc() : !row
    device.copy %a to %far channel 0 : !row to !far
    scf.if %maybe {
      device.fence channels [0]
    }
    device.copy %far to %b channel 1 : !far to !row
  }
  return
}

// CHECK-LABEL: func.func @contents_live_through_a_loop_unless_it_allocates_them(
// CHECK:         device.buffer at 0
// CHECK:         scf.for
// CHECK:           device.buffer at 32
// CHECK:           device.buffer at 32
func.func @contents_live_through_a_loop_unless_it_allocates_them(%far: !far) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : !row
    scf.for %i = %x to %y step %y {
      device.copy %a to %far channel 0 : !row to !far
      device.fence channels [0]
      %b = memref.alloc() : !row
      device.copy %far to %b channel 0 : !far to !row
      device.fence channels [0]
      %c = memref.alloc() : !row
      device.copy %far to %c channel 0 : !far to !row
      device.fence channels [0]
    }
  }
  return
}

// CHECK-LABEL: func.func @work_in_flight_meets_the_next_step_of_a_loop(
// CHECK:         device.buffer at 0
// CHECK:         device.buffer at 32
func.func @work_in_flight_meets_the_next_step_of_a_loop(%far: !far) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    scf.for %i = %x to %y step %y {
      %a = memref.alloc() : !row
      device.copy %far to %a channel 0 : !far to !row
      device.fence channels [0]
      %b = memref.alloc() : !row
      device.copy %b to %far channel 1 : !row to !far
    }
  }
  return
}

// CHECK-LABEL: func.func @a_view_keeps_its_buffer_alive(
// CHECK:         device.buffer at 0
// CHECK:         device.buffer at 32
func.func @a_view_keeps_its_buffer_alive(%far: !far) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : !row
    %b = memref.alloc() : !row
    %view = memref.transpose %a (i) -> (i) : !row to memref<8xf32, strided<[1]>, #device.scratchpad>
    device.copy %far to %a channel 0 : !far to !row
    device.fence channels [0]
    device.copy %far to %b channel 0 : !far to !row
    device.copy %view to %far channel 0 : memref<8xf32, strided<[1]>, #device.scratchpad> to !far
  }
  return
}

// CHECK-LABEL: func.func @a_peer_may_write_at_any_time(
// CHECK:         device.buffer at 0
// CHECK:         device.buffer at 32
// CHECK:         device.buffer at 0
func.func @a_peer_may_write_at_any_time(%far: !far) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : !row
    device.copy %far to %a channel 0 : !far to !row
    device.fence channels [0]
    %target = memref.alloc() : !row
    %source = memref.alloc() : !row
    %peer = device.tiles (%y, %y) to (%y, %y)
    device.copy %source to %target on %peer channel 0 : !row to !row
  }
  return
}

// CHECK-LABEL: func.func @sums_lie_out_of_step_with_their_factors(
// CHECK:         device.buffer at 0
// CHECK:         device.buffer at 48
func.func @sums_lie_out_of_step_with_their_factors() {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : !row
    %sums = memref.alloc() : !row
    device.vector fma f32 (%a, %a, %sums) into %sums width 4 : (!row, !row, !row) -> !row
  }
  return
}
