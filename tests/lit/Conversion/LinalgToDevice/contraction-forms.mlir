// RUN: hilt-opt %s --convert-contractions-to-device | FileCheck %s

#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                   affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
!i8s = memref<32x32xi8>
!i32s = memref<32x32xi32>

// CHECK-LABEL: func.func @each_factor_keeps_its_sign(
// CHECK:       device.crossbar_program %{{.+}} with signed %
// CHECK:       device.crossbar_multiply %{{.+}} by %
func.func @each_factor_keeps_its_sign(%a: !i8s, %w: !i8s, %c: !i32s) {
  linalg.generic #matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s) {
  ^bb0(%input: i8, %weight: i8, %sum: i32):
    %x = arith.extui %input : i8 to i32
    %y = arith.extsi %weight : i8 to i32
    %product = arith.muli %y, %x : i32
    %next = arith.addi %product, %sum : i32
    linalg.yield %next : i32
  }
  return
}

// The batch continues the rows, so it makes one matrix with them.
// CHECK-LABEL: func.func @shared_weights(
// CHECK:       device.launch
// CHECK:       linalg.generic {{.+}} iterator_types = ["parallel", "parallel"]}
// CHECK-NOT:   linalg.contract
func.func @shared_weights(%a: memref<4x8x32xi8>, %w: memref<32x16xi8>, %c: memref<4x8x16xi32>) {
  linalg.contract indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>,
                                   affine_map<(b, m, n, k) -> (k, n)>,
                                   affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%a, %w : memref<4x8x32xi8>, memref<32x16xi8>) outs(%c : memref<4x8x16xi32>)
  return
}

// A window of 3 points of 8 channels is one vector, and vectors overlap.
// CHECK-LABEL: func.func @convolution(
// CHECK:       memref.reinterpret_cast {{.+}} sizes: [{{[0-9]+}}, 24], strides: [8, 1]
// CHECK-NOT:   linalg.conv
func.func @convolution(%x: memref<1x34x8xi8>, %w: memref<3x8x16xi8>, %y: memref<1x32x16xi32>) {
  linalg.conv_1d_nwc_wcf ins(%x, %w : memref<1x34x8xi8>, memref<3x8x16xi8>)
                         outs(%y : memref<1x32x16xi32>)
  return
}

// CHECK-LABEL: func.func @same_ops_wired_otherwise(
// CHECK:       hilt.declined = "it is not a sum of integer products"
func.func @same_ops_wired_otherwise(%a: !i8s, %w: !i8s, %c: !i32s) {
  linalg.generic #matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s) {
  ^bb0(%input: i8, %weight: i8, %sum: i32):
    %x = arith.extsi %input : i8 to i32
    %y = arith.extsi %weight : i8 to i32
    %product = arith.muli %sum, %x : i32
    %next = arith.addi %product, %y : i32
    linalg.yield %next : i32
  }
  return
}

// CHECK-LABEL: func.func @narrow_sums(
// CHECK:       hilt.declined = "its sums are not i32"
func.func @narrow_sums(%a: !i8s, %w: !i8s, %c: memref<32x32xi16>) {
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : memref<32x32xi16>)
  return
}

// CHECK-LABEL: func.func @wide_factor(
// CHECK:       hilt.declined = "its factors are not extended i8 inputs"
func.func @wide_factor(%a: memref<32x32xi16>, %w: !i8s, %c: !i32s) {
  linalg.matmul ins(%a, %w : memref<32x32xi16>, !i8s) outs(%c : !i32s)
  return
}

// CHECK-LABEL: func.func @repeated_rows(
// CHECK:       hilt.declined = "its addresses do not advance by fixed strides"
func.func @repeated_rows(%a: memref<16x32xi8>, %w: !i8s, %c: !i32s) {
  linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m floordiv 2, k)>, affine_map<(m, n, k) -> (k, n)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %w : memref<16x32xi8>, !i8s) outs(%c : !i32s) {
  ^bb0(%input: i8, %weight: i8, %sum: i32):
    %x = arith.extsi %input : i8 to i32
    %y = arith.extsi %weight : i8 to i32
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  return
}

// CHECK-LABEL: func.func @rows_in_one_place(
// CHECK:       hilt.declined = "its sums may share addresses"
func.func @rows_in_one_place(%a: !i8s, %w: !i8s, %c: memref<32x32xi32, strided<[0, 1]>>) {
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : memref<32x32xi32, strided<[0, 1]>>)
  return
}

// CHECK-LABEL: func.func @transposed_result(
// CHECK:       device.crossbar_multiply
func.func @transposed_result(%a: !i8s, %w: !i8s, %c: !i32s) {
  %t = memref.transpose %c (i, j) -> (j, i) : !i32s to memref<32x32xi32, strided<[1, 32]>>
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%t : memref<32x32xi32, strided<[1, 32]>>)
  return
}

// CHECK-LABEL: func.func @new_result_in_each_step(
// CHECK:       device.crossbar_multiply
func.func @new_result_in_each_step(%first: memref<4096xi8>, %w: !i8s, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %step = %c0 to %steps step %c1 iter_args(%old = %first) -> memref<4096xi8> {
    %new = memref.alloc() : memref<4096xi8>
    %a = memref.view %old[%c0][] : memref<4096xi8> to !i8s
    %c = memref.view %new[%c0][] : memref<4096xi8> to !i32s
    linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
    scf.yield %new : memref<4096xi8>
  }
  return
}

// CHECK-LABEL: func.func @swapped_buffers(
// CHECK:       device.crossbar_multiply
// CHECK:       hilt.declined = "its result may overlap an input"
func.func @swapped_buffers(%x: memref<4096xi8>, %y: memref<4096xi8>, %w: !i8s, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %step = %c0 to %steps step %c1 iter_args(%old = %x, %new = %y)
      -> (memref<4096xi8>, memref<4096xi8>) {
    %a = memref.view %old[%c0][] : memref<4096xi8> to !i8s
    %c = memref.view %new[%c0][] : memref<4096xi8> to !i32s
    linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
    scf.yield %new, %old : memref<4096xi8>, memref<4096xi8>
  }
  scf.for %step = %c0 to %steps step %c1 iter_args(%old = %x, %new = %y)
      -> (memref<4096xi8>, memref<4096xi8>) {
    %a = memref.view %old[%c0][] : memref<4096xi8> to !i8s
    %c = memref.view %new[%c0][] : memref<4096xi8> to !i32s
    linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
    scf.yield %new, %new : memref<4096xi8>, memref<4096xi8>
  }
  return
}

// CHECK-LABEL: func.func @result_over_input(
// CHECK:       hilt.declined = "its result may overlap an input"
func.func @result_over_input(%bytes: memref<4096xi8>, %w: !i8s) {
  %c0 = arith.constant 0 : index
  %a = memref.view %bytes[%c0][] : memref<4096xi8> to !i8s
  %c = memref.view %bytes[%c0][] : memref<4096xi8> to !i32s
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%c : !i32s)
  return
}
