// RUN: hilt-opt %s --convert-sparse-loops-to-device="columns=2 rows=2 crossbars=4" --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=hilt.declined

// CHECK-LABEL: func.func @rows_are_gathered_and_reduced_on_the_vector_unit(
// CHECK:         device.launch
// CHECK:           linalg.generic
// CHECK:             memref.load
// CHECK:           device.vector reduce fma f32
// CHECK-NOT:     "Emitted from"
func.func @rows_are_gathered_and_reduced_on_the_vector_unit(%starts: memref<65xindex> {hilt.positions = 512},
    %columns: memref<512xindex>, %values: memref<512xf32>, %x: memref<64xf32>, %y: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %c64 step %c1 {
    %old = memref.load %y[%i] : memref<64xf32>
    %next = arith.addi %i, %c1 : index
    %first = memref.load %starts[%i] : memref<65xindex>
    %end = memref.load %starts[%next] : memref<65xindex>
    %new = scf.for %p = %first to %end step %c1 iter_args(%sum = %old) -> f32 {
      %j = memref.load %columns[%p] : memref<512xindex>
      %a = memref.load %values[%p] : memref<512xf32>
      %b = memref.load %x[%j] : memref<64xf32>
      %term = arith.mulf %a, %b : f32
      %more = arith.addf %sum, %term : f32
      scf.yield %more : f32
    } {"Emitted from" = "linalg.generic"}
    memref.store %new, %y[%i] : memref<64xf32>
  } {"Emitted from" = "linalg.generic"}
  return
}

// CHECK-LABEL: func.func @a_scattered_output_is_combined_from_partial_results(
// CHECK:         %[[PARTIALS:.+]] = memref.alloc() : memref<256xf32>
// CHECK:         device.launch
// CHECK:         %[[ALL:.+]] = memref.reinterpret_cast %[[PARTIALS]] {{.+}} sizes: [4, 64]
// CHECK:         linalg.generic {{.+}} ins(%[[ALL]] :
func.func @a_scattered_output_is_combined_from_partial_results(%starts: memref<513xindex> {hilt.positions = 512},
    %rows: memref<512xindex>, %values: memref<512xf32>, %y: memref<64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c512 = arith.constant 512 : index
  scf.for %j = %c0 to %c512 step %c1 {
    %next = arith.addi %j, %c1 : index
    %first = memref.load %starts[%j] : memref<513xindex>
    %end = memref.load %starts[%next] : memref<513xindex>
    scf.for %p = %first to %end step %c1 {
      %i = memref.load %rows[%p] : memref<512xindex>
      %old = memref.load %y[%i] : memref<64xf32>
      %a = memref.load %values[%p] : memref<512xf32>
      %new = arith.addf %old, %a : f32
      memref.store %new, %y[%i] : memref<64xf32>
    } {"Emitted from" = "linalg.generic"}
  } {"Emitted from" = "linalg.generic"}
  return
}
