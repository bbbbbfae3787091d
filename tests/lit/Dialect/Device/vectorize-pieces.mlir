// RUN: hilt-opt %s --device-vectorize='width=4 scratchpad-bytes=1000' --canonicalize --cse \
// RUN:   | FileCheck %s
// RUN: hilt-opt %s --device-vectorize='width=4 scratchpad-bytes=1000' \
// RUN:   --device-place-scratchpad=bytes=1000 -o /dev/null
// RUN: hilt-opt %s --device-vectorize=width=4 | FileCheck %s --check-prefix=UNLIMITED

!row = memref<100xf32, #device.scratchpad>
#all = affine_map<(i) -> (i)>
#map = {indexing_maps = [#all, #all], iterator_types = ["parallel"]}

// Nearly 600 bytes are left for an f64 and an f32, so 48 points fit, and 100 take three pieces.
// CHECK-LABEL: func.func @a_row_is_cut_evenly_to_fit_beside_the_other_buffers(
// CHECK:         %[[C36:.+]] = arith.constant 36 : index
// CHECK:         memref.alloc() : memref<432xi8, #device.scratchpad>
// CHECK:         scf.for {{.*}} step %[[C36]]
// UNLIMITED-LABEL: func.func @a_row_is_cut_evenly_to_fit_beside_the_other_buffers(
// UNLIMITED:         memref.alloc() : memref<1200xi8, #device.scratchpad>
// UNLIMITED-NOT:     scf.for
// UNLIMITED:         return
func.func @a_row_is_cut_evenly_to_fit_beside_the_other_buffers(%a: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    %b = memref.alloc() : !row
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.extf %x : f32 to f64
      %1 = arith.mulf %0, %0 : f64
      %2 = arith.truncf %1 : f64 to f32
      %3 = arith.addf %2, %x : f32
      linalg.yield %3 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @a_bitcast_moves_an_operand_but_not_a_temporary(
// CHECK:         device.vector move i32 {{.*}} (memref<100xf32
// CHECK:         device.vector add i32
// CHECK-NOT:     device.vector move
// CHECK:         device.vector mul f32
// CHECK-NOT:     device.vector
func.func @a_bitcast_moves_an_operand_but_not_a_temporary(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.bitcast %x : f32 to i32
      %1 = arith.addi %0, %0 : i32
      %2 = arith.bitcast %1 : i32 to f32
      %3 = arith.mulf %2, %2 : f32
      linalg.yield %3 : f32
    }
  }
  return
}

#two = {indexing_maps = [#all, #all, #all], iterator_types = ["parallel"]}

// CHECK-LABEL: func.func @outputs_are_written_once_the_operands_are_read(
// CHECK:         device.vector mul f32 ({{.*}}) into %[[B:[^ ]+]]
// CHECK-NEXT:    device.vector sqrt f32 (%[[B]])
// CHECK-NOT:     device.vector
func.func @outputs_are_written_once_the_operands_are_read(%a: !row, %b: !row, %c: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #two ins(%a : !row) outs(%b, %c : !row, !row) {
    ^bb0(%x: f32, %y: f32, %z: f32):
      %0 = arith.mulf %x, %x : f32
      %1 = math.sqrt %0 : f32
      linalg.yield %0, %1 : f32, f32
    }
  }
  return
}

// CHECK-LABEL: func.func @an_output_waits_while_an_operand_may_be_the_same_memory(
// CHECK:         device.vector mul f32 ({{.*}}) into %[[SQUARE:[^ ]+]]
// CHECK:         device.vector sqrt f32
// CHECK:         device.vector move f32 (%[[SQUARE]])
func.func @an_output_waits_while_an_operand_may_be_the_same_memory(%a: !row, %b: !row, %c: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #two ins(%a : !row) outs(%b, %c : !row, !row) {
    ^bb0(%x: f32, %y: f32, %z: f32):
      %0 = arith.mulf %x, %x : f32
      %1 = math.sqrt %x : f32
      linalg.yield %0, %1 : f32, f32
    }
  }
  return
}

!grid = memref<6x5xf32, strided<[7, 1]>, #device.scratchpad>
#both = affine_map<(i, j) -> (i, j)>
#plane = {indexing_maps = [#both, #both], iterator_types = ["parallel", "parallel"]}

// CHECK-LABEL: func.func @steps_between_temporaries_run_on_past_the_end_of_a_row(
// CHECK:         device.vector mul f32 {{.*}} -> memref<6x5xf32
// CHECK:         device.vector sqrt f32 {{.*}} -> memref<30xf32
// CHECK:         device.vector add f32 {{.*}} -> memref<6x5xf32
func.func @steps_between_temporaries_run_on_past_the_end_of_a_row(%a: !grid, %b: !grid) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #plane ins(%a : !grid) outs(%b : !grid) {
    ^bb0(%x: f32, %old: f32):
      %0 = arith.mulf %x, %x : f32
      %1 = math.sqrt %0 : f32
      %2 = arith.addf %1, %x : f32
      linalg.yield %2 : f32
    }
  }
  return
}
