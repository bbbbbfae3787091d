// RUN: hilt-opt %s --convert-contractions-to-device --canonicalize | FileCheck %s

!i8s = memref<32x32xi8>
!i32s = memref<32x32xi32>

// The crossbars write the sums themselves, and nothing loads or adds to them.
// CHECK-LABEL: func.func @zero_fill_is_folded(
// CHECK-NOT:   {{linalg\.|channel 0 : memref<[0-9x]+i32}}
// CHECK:       device.crossbar_multiply
// CHECK-NOT:   {{linalg\.|channel 0 : memref<[0-9x]+i32}}
func.func @zero_fill_is_folded(%a: !i8s, %w: !i8s, %c: !i32s) {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%c : !i32s)
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
  return
}

// CHECK-LABEL: func.func @bias_is_folded(
// CHECK-SAME:    %[[BIAS:[^:]+]]: memref<32xi32>
// CHECK-NOT:   linalg.broadcast
// CHECK:       %[[ROW:.+]] = memref.{{(reinterpret_)?}}cast %[[BIAS]]
// CHECK:       device.copy %[[ROW]] to
func.func @bias_is_folded(%bias: memref<32xi32>, %a: !i8s, %w: !i8s, %c: !i32s) {
  linalg.broadcast ins(%bias : memref<32xi32>) outs(%c : !i32s) dimensions = [0]
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
  return
}

// CHECK-LABEL: func.func @other_fill_is_added(
// CHECK-SAME:    %[[VALUE:[^:]+]]: i32
// CHECK-NOT:   linalg.fill
// CHECK:       arith.addi %{{.+}}, %[[VALUE]] : i32
func.func @other_fill_is_added(%a: !i8s, %w: !i8s, %c: !i32s, %value: i32) {
  linalg.fill ins(%value : i32) outs(%c : !i32s)
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
  return
}

// CHECK-LABEL: func.func @fill_that_is_read_stays(
// CHECK:       linalg.fill
// CHECK:       device.launch
func.func @fill_that_is_read_stays(%a: !i8s, %w: !i8s, %c: !i32s, %i: index) -> i32 {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%c : !i32s)
  %seen = memref.load %c[%i, %i] : !i32s
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
  return %seen : i32
}

// CHECK-LABEL: func.func @copy_whose_source_changes_stays(
// CHECK:       linalg.copy
// CHECK:       device.launch
func.func @copy_whose_source_changes_stays(%a: !i8s, %w: !i8s, %from: !i32s, %c: !i32s,
                                           %value: i32, %i: index) {
  linalg.copy ins(%from : !i32s) outs(%c : !i32s)
  memref.store %value, %from[%i, %i] : !i32s
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
  return
}

// CHECK-LABEL: func.func @tiles_clear_sums_of_open_depth(
// CHECK-NOT:   linalg.fill
// CHECK:       device.launch
// CHECK:         linalg.fill {{.+}} #device.scratchpad
// CHECK:         device.crossbar_program
func.func @tiles_clear_sums_of_open_depth(%a: memref<32x?xi8>, %w: memref<?x32xi8>, %c: !i32s) {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%c : !i32s)
  linalg.matmul ins(%a, %w : memref<32x?xi8>, memref<?x32xi8>) outs(%c : !i32s)
  return
}
