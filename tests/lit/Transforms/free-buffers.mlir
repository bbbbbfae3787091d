// RUN: hilt-opt %s --free-buffers | FileCheck %s

// CHECK-LABEL: func.func @results_outlive_the_entry(
// CHECK:         scf.for
// CHECK:           %[[TEMPORARY:.+]] = memref.alloc
// CHECK:           memref.dealloc %[[TEMPORARY]]
// CHECK-NOT:     memref.dealloc
// CHECK:         return
func.func @results_outlive_the_entry(%n: index, %step: index, %record: memref<index>) {
  %result = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %step to %n step %step {
    %temporary = memref.alloc(%n) : memref<?xf32>
    linalg.copy ins(%temporary : memref<?xf32>) outs(%result : memref<?xf32>)
  }
  %address = memref.extract_aligned_pointer_as_index %result : memref<?xf32> -> index
  memref.store %address, %record[] : memref<index>
  return
}
