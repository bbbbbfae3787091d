// RUN: hilt-opt %s --convert-sparse-loops-to-device=scratchpad-bytes=16 \
// RUN:   | FileCheck %s --implicit-check-not=device.launch --implicit-check-not=memref.alloc

// Loops that look like the sparsifier's, but that must stay on one core as they are.

!values = memref<512xf32>

// CHECK-LABEL: func.func @a_sum_without_room(
// CHECK:         hilt.declined = "its operands do not fit a scratchpad"
func.func @a_sum_without_room(%starts: memref<2xindex>, %values: !values, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  %total = scf.for %p = %first to %end step %c1 iter_args(%sum = %start) -> f32 {
    %a = memref.load %values[%p] : !values
    %next = arith.addf %sum, %a : f32
    scf.yield %next : f32
  } {"Emitted from" = "linalg.generic"}
  return %total : f32
}

// CHECK-LABEL: func.func @a_quotient(
// CHECK:         hilt.declined = "its reduction is not one associative op"
func.func @a_quotient(%starts: memref<2xindex>, %values: !values, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  %total = scf.for %p = %first to %end step %c1 iter_args(%sum = %start) -> f32 {
    %a = memref.load %values[%p] : !values
    %next = arith.divf %sum, %a : f32
    scf.yield %next : f32
  } {"Emitted from" = "linalg.generic"}
  return %total : f32
}

// CHECK-LABEL: func.func @a_sum_and_a_store(
// CHECK:         hilt.declined = "it writes in several places"
func.func @a_sum_and_a_store(%starts: memref<2xindex>, %values: !values, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  %total = scf.for %p = %first to %end step %c1 iter_args(%sum = %start) -> f32 {
    memref.store %sum, %values[%p] : !values
    %next = arith.addf %sum, %start : f32
    scf.yield %next : f32
  } {"Emitted from" = "linalg.generic"}
  return %total : f32
}

// CHECK-LABEL: func.func @an_index_that_wraps_around(
// CHECK:         hilt.declined = "an index is not linear in the coordinates"
func.func @an_index_that_wraps_around(%starts: memref<2xindex>, %columns: memref<512xi8>,
    %values: !values, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  %total = scf.for %p = %first to %end step %c1 iter_args(%sum = %start) -> f32 {
    %column = memref.load %columns[%p] : memref<512xi8>
    %c100 = arith.constant 100 : i8
    %wrapped = arith.addi %column, %c100 : i8
    %j = arith.index_castui %wrapped : i8 to index
    %a = memref.load %values[%j] : !values
    %next = arith.addf %sum, %a : f32
    scf.yield %next : f32
  } {"Emitted from" = "linalg.generic"}
  return %total : f32
}

// CHECK-LABEL: func.func @a_coordinate_reads_what_another_writes(
// CHECK:         hilt.declined = "an input may overlap the output"
func.func @a_coordinate_reads_what_another_writes(%starts: memref<2xindex>, %rows: memref<512xindex>,
    %values: !values) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  scf.for %p = %first to %end step %c1 {
    %i = memref.load %rows[%p] : memref<512xindex>
    %a = memref.load %values[%p] : !values
    memref.store %a, %values[%i] : !values
  } {"Emitted from" = "sparse_tensor.foreach"}
  return
}

// CHECK-LABEL: func.func @dense_loops_alone(
// CHECK:         hilt.declined = "it follows no compressed level"
func.func @dense_loops_alone(%values: !values, %start: f32) -> f32 {
  %first = arith.constant 0 : index
  %end = arith.constant 512 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %p = %first to %end step %c1 iter_args(%sum = %start) -> f32 {
    %a = memref.load %values[%p] : !values
    %next = arith.addf %sum, %a : f32
    scf.yield %next : f32
  } {"Emitted from" = "linalg.generic"}
  return %total : f32
}

// CHECK-LABEL: func.func @a_sum_that_the_inner_loop_drops(
// CHECK:         hilt.declined = "its loops do not hand one reduction on"
func.func @a_sum_that_the_inner_loop_drops(%starts: memref<2xindex>, %values: !values, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  %c4 = arith.constant 4 : index
  %total = scf.for %p = %first to %end step %c1 iter_args(%unused = %start) -> f32 {
    %row = scf.for %k = %c0 to %c4 step %c1 iter_args(%sum = %start) -> f32 {
      %a = memref.load %values[%k] : !values
      %next = arith.addf %sum, %a : f32
      scf.yield %next : f32
    } {"Emitted from" = "sparse_tensor.foreach"}
    scf.yield %row : f32
  } {"Emitted from" = "sparse_tensor.foreach"}
  return %total : f32
}

// CHECK-LABEL: func.func @a_sum_that_each_entry_overwrites(
// CHECK:         hilt.declined = "its reduction starts anew within the loops"
func.func @a_sum_that_each_entry_overwrites(%starts: memref<2xindex>, %values: !values, %start: f32,
    %out: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  %c4 = arith.constant 4 : index
  scf.for %p = %first to %end step %c1 {
    %row = scf.for %k = %c0 to %c4 step %c1 iter_args(%sum = %start) -> f32 {
      %a = memref.load %values[%k] : !values
      %next = arith.addf %sum, %a : f32
      scf.yield %next : f32
    } {"Emitted from" = "sparse_tensor.foreach"}
    memref.store %row, %out[] : memref<f32>
  } {"Emitted from" = "sparse_tensor.foreach"}
  return
}

// CHECK-LABEL: func.func @a_dense_loop_that_no_operand_follows(
// CHECK:         hilt.declined = "it reduces no operand"
func.func @a_dense_loop_that_no_operand_follows(%starts: memref<2xindex>, %term: f32, %out: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.load %starts[%c0] : memref<2xindex>
  %end = memref.load %starts[%c1] : memref<2xindex>
  %c4 = arith.constant 4 : index
  scf.for %p = %first to %end step %c1 {
    scf.for %k = %c0 to %c4 step %c1 {
      %sum = memref.load %out[] : memref<f32>
      %next = arith.addf %sum, %term : f32
      memref.store %next, %out[] : memref<f32>
    } {"Emitted from" = "sparse_tensor.foreach"}
  } {"Emitted from" = "sparse_tensor.foreach"}
  return
}

// CHECK-LABEL: func.func @a_loose_level_that_the_host_has_not_packed(
// CHECK:         hilt.declined = "the ranges of a loose level that it has built may have gaps"
func.func @a_loose_level_that_the_host_has_not_packed(%starts: memref<8xindex>, %term: f32,
    %values: !values) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %low = arith.muli %i, %c2 : index
    %high = arith.addi %low, %c1 : index
    %first = memref.load %starts[%low] : memref<8xindex>
    %end = memref.load %starts[%high] : memref<8xindex>
    scf.for %p = %first to %end step %c1 {
      memref.store %term, %values[%p] : !values
    } {"Emitted from" = "sparse_tensor.foreach"}
  } {"Emitted from" = "sparse_tensor.foreach"}
  return
}
