// RUN: hilt-opt %s --device-lower-pipelines --cse --split-input-file --verify-diagnostics | FileCheck %s

!row = memref<8xf32, #device.scratchpad>

// The first buffer is in all three stages, and the second in one.
// CHECK-LABEL: func.func @stages_overlap_on_copies_of_a_buffer(
// CHECK-SAME:      %{{.+}}: memref<8xf32>, %[[COUNT:.+]]: index
// CHECK-COUNT-4: memref.alloc
// CHECK-NOT:     memref.alloc
// CHECK:         %[[TURNS:.+]] = arith.addi %[[COUNT]], %c2
// CHECK:         scf.for %[[TURN:.+]] = %c0 to %[[TURNS]] step %c1
// CHECK-SAME:        iter_args(%[[A:[^ ]+]] = %{{[^ ]+}}, %[[B:[^ ]+]] = %{{[^ ]+}}, %[[C:[^ ]+]] = %{{[^ ]+}}, %[[OWN:[^ ]+]] =
// CHECK:           scf.for %{{.+}} = %c0 to %c5
// CHECK-NEXT:        %[[ITEM:.+]] = arith.subi %[[TURN]], %c1
// CHECK-NEXT:        %[[EXISTS:.+]] = arith.cmpi ult, %[[ITEM]], %[[COUNT]]
// CHECK-NEXT:        scf.if %[[EXISTS]]
// CHECK-NEXT:          linalg.add ins(%[[B]], %[[OWN]] : {{.+}} outs(%[[B]] :
// CHECK:               device.copy %{{.+}} to %[[A]] channel 1
// CHECK:               device.copy %[[C]] to %{{.+}} channel 6
// CHECK:           device.fence channels [1, 6] vector
// CHECK-NEXT:      scf.yield %[[C]], %[[A]], %[[B]], %[[OWN]]
// CHECK-COUNT-4: memref.dealloc
func.func @stages_overlap_on_copies_of_a_buffer(%global: memref<8xf32>, %count: index) {
  device.pipeline %count slices 5 overlapped load {
  ^bb0(%item: index, %slice: index, %data: !row, %own: !row):
    device.copy %global to %data channel 1 : memref<8xf32> to !row
  } compute {
  ^bb0(%item: index, %slice: index, %data: !row, %own: !row):
    linalg.add ins(%data, %own : !row, !row) outs(%data : !row)
  } store {
  ^bb0(%item: index, %slice: index, %data: !row, %own: !row):
    device.copy %data to %global channel 6 : !row to memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @otherwise_a_fence_follows_each_stage(
// CHECK:         %[[DATA:.+]] = memref.alloc
// CHECK-NOT:     memref.alloc
// CHECK:           device.copy %{{.+}} to %[[DATA]] channel 1
// CHECK:           device.fence channels [1]{{$}}
// CHECK:           linalg.add
// CHECK:           device.fence vector
// CHECK:           device.copy %[[DATA]] to %{{.+}} channel 6
// CHECK:           device.fence channels [6]{{$}}
func.func @otherwise_a_fence_follows_each_stage(%global: memref<8xf32>, %count: index) {
  device.pipeline %count slices 1 load {
  ^bb0(%item: index, %slice: index, %data: !row):
    device.copy %global to %data channel 1 : memref<8xf32> to !row
  } compute {
  ^bb0(%item: index, %slice: index, %data: !row):
    linalg.add ins(%data, %data : !row, !row) outs(%data : !row)
  } store {
  ^bb0(%item: index, %slice: index, %data: !row):
    device.copy %data to %global channel 6 : !row to memref<8xf32>
  }
  return
}

// -----

func.func @global_buffer(%count: index) {
  // expected-error @+1 {{expects its regions to take an item, a slice, and scratchpad buffers of static shape}}
  device.pipeline %count slices 1 load {
  ^bb0(%item: index, %slice: index, %data: memref<8xf32>):
  } compute {
  } store {
  }
  return
}

// -----

func.func @regions_differ(%count: index) {
  // expected-error @+1 {{expects all its regions to take ('index', 'index')}}
  device.pipeline %count slices 1 load {
  ^bb0(%item: index, %slice: index):
  } compute {
  } store {
  }
  return
}
