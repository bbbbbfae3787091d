// RUN: hilt-opt %s --device-simplify-floats --device-vectorize=width=4 --canonicalize --cse 2>%t \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FAST
// RUN: hilt-opt %s --device-vectorize='width=4 strict-fp' --canonicalize --cse 2>%t \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT
// RUN: FileCheck %s --check-prefix=REMARK < %t

!a = memref<8x32xf32, #device.scratchpad>
!b = memref<32x16xf32, #device.scratchpad>
!c = memref<8x16xf32, #device.scratchpad>

// CHECK-LABEL: func.func @sums_gather_in_place_along_the_contiguous_loop(
// CHECK:         scf.for
// CHECK-NOT:       scf.for
// FAST:            device.vector fma f32 (%{{.+}}, %{{.+}}, %[[SUMS:.+]]) into %[[SUMS]] {{.*}} (memref<8x16xf32, strided<[32, 0]{{.*}}, memref<8x16xf32, strided<[0, 1]
// STRICT:          device.vector mul f32
// STRICT:          device.vector add f32
// CHECK-NOT:       device.vector
func.func @sums_gather_in_place_along_the_contiguous_loop(%a: !a, %b: !b, %c: !c) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c)
  }
  return
}

!bt = memref<32x16xf32, strided<[1, 32]>, #device.scratchpad>

// CHECK-LABEL: func.func @a_strided_factor_is_packed_once_for_all_rows(
// CHECK:         device.vector move f32 {{.*}} -> memref<16xf32
// FAST:          device.vector fma f32 {{.*}} -> memref<8x16xf32
func.func @a_strided_factor_is_packed_once_for_all_rows(%a: !a, %b: !bt, %c: !c) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.matmul ins(%a, %b : !a, !bt) outs(%c : !c)
  }
  return
}

!long = memref<400xf32, #device.scratchpad>
!one = memref<f32, #device.scratchpad>

// CHECK-LABEL: func.func @a_long_row_is_reduced_unless_its_order_counts(
// FAST:          %[[ZERO:.+]] = arith.constant -0.0
// FAST:          device.vector reduce fma f32 (%{{.+}}, %{{.+}}, %[[ZERO]]) {{.*}} -> memref<400xf32, strided<[0]>
// FAST:          device.vector add f32
// STRICT:        device.fence vector
// STRICT:        scf.for
// STRICT:          arith.addf
// REMARK: linalg.dot runs on the control core: it must reduce in order, and has too few results
func.func @a_long_row_is_reduced_unless_its_order_counts(%a: !long, %sum: !one) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.dot ins(%a, %a : !long, !long) outs(%sum : !one)
  }
  return
}

// CHECK-LABEL: func.func @a_maximum_has_no_order(
// CHECK:         device.vector reduce maximum f32
func.func @a_maximum_has_no_order(%a: !long, %most: !one) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.reduce { arith.maximumf } ins(%a : !long) outs(%most : !one) dimensions = [0]
  }
  return
}

!bytes = memref<400xi8, #device.scratchpad>
!word = memref<i32, #device.scratchpad>

// CHECK-LABEL: func.func @bytes_are_extended_as_they_are_read(
// CHECK-NOT:     device.vector
// CHECK:         device.vector reduce fma i32 ({{.*}}) signed [0, 1] into
func.func @bytes_are_extended_as_they_are_read(%a: !bytes, %sum: !word) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.dot ins(%a, %a : !bytes, !bytes) outs(%sum : !word)
  }
  return
}

!four = memref<9x2x7x8xf32, strided<[400, 100, 10, 1]>, #device.scratchpad>

// CHECK-LABEL: func.func @the_smallest_loop_is_left_to_the_core(
// CHECK:         scf.for %{{.+}} to %c2
// CHECK:           device.vector add f32 {{.*}} -> memref<9x7x8xf32
func.func @the_smallest_loop_is_left_to_the_core(%a: !four) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.add ins(%a, %a : !four, !four) outs(%a : !four)
  }
  return
}
