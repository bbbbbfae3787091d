// RUN: hilt-opt %s --expand-zero-points --split-input-file --mlir-print-local-scope | FileCheck %s
// RUN: hilt-opt %s --expand-zero-points=strict-fp --split-input-file | FileCheck %s --check-prefix=STRICT

// CHECK-LABEL: func.func @both_zero_points(
// CHECK-SAME:    %[[A:[^:]+]]: tensor<2x5xi8>, %[[B:[^:]+]]: tensor<5x3xi8>, %[[ZA:[^:]+]]: i32, %[[ZB:[^:]+]]: i32, %[[INIT:[^:]+]]:
// CHECK-DAG:     %[[TERMS:.+]] = arith.constant 5 : i32
// CHECK:         %[[ROWS:.+]] = linalg.generic {{.*}} ins(%[[A]] : tensor<2x5xi8>) outs(%{{.+}} : tensor<2xi32>)
// CHECK:         %[[COLUMNS:.+]] = linalg.generic {{.*}} ins(%[[B]] : tensor<5x3xi8>) outs(%{{.+}} : tensor<3xi32>)
// CHECK:         %[[ZEROS:.+]] = linalg.fill
// CHECK:         %[[PRODUCTS:.+]] = linalg.generic {{.*}} ins(%[[A]], %[[B]] : {{.*}}) outs(%[[ZEROS]] :
// CHECK-NOT:       arith.subi
// CHECK:         linalg.generic {{.*}} ins(%[[PRODUCTS]], %[[ROWS]], %[[COLUMNS]], %[[ZA]], %[[ZB]], %[[INIT]] :
// CHECK:           arith.muli %{{.+}}, %[[TERMS]]
func.func @both_zero_points(%a: tensor<2x5xi8>, %b: tensor<5x3xi8>, %za: i32, %zb: i32, %init: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %r = linalg.quantized_matmul ins(%a, %b, %za, %zb : tensor<2x5xi8>, tensor<5x3xi8>, i32, i32) outs(%init : tensor<2x3xi32>) -> tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}

// -----

// CHECK-LABEL: func.func @zeros_leave_only_the_product(
// CHECK-SAME:    %[[A:[^:]+]]: memref<2x5xi8>, %[[B:[^:]+]]: memref<5x3xi8>, %[[OUT:[^:]+]]:
// CHECK-NEXT:    linalg.generic {{.*}} ins(%[[A]], %[[B]] : {{.*}}) outs(%[[OUT]] :
// CHECK-NOT:     {{arith.subi|linalg.generic}}
func.func @zeros_leave_only_the_product(%a: memref<2x5xi8>, %b: memref<5x3xi8>, %out: memref<2x3xi32>) {
  %zero = arith.constant 0 : i32
  linalg.quantized_matmul ins(%a, %b, %zero, %zero : memref<2x5xi8>, memref<5x3xi8>, i32, i32) outs(%out : memref<2x3xi32>)
  return
}

// -----

// The weights need no sums, since the image has no zero point.
// CHECK-LABEL: func.func @windows_share_the_sums_of_channels(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<1x8x8x4xi8>, %[[W:[^:]+]]:
// CHECK:         %[[PIXELS:.+]] = linalg.generic {{.*}} ins(%[[X]] : {{.*}}) outs(%{{.+}} : tensor<1x8x8xi32>)
// CHECK:         linalg.generic {{.*}} ins(%[[PIXELS]], %{{.+}} : tensor<1x8x8xi32>, tensor<3x3xi8>) outs(%{{.+}} : tensor<1x6x6xi32>)
// CHECK-NOT:     ins(%[[W]] :
// CHECK:         linalg.generic {{.*}} ins(%[[X]], %[[W]] :
func.func @windows_share_the_sums_of_channels(%x: tensor<1x8x8x4xi8>, %w: tensor<3x3x4x2xi8>, %zw: i32) -> tensor<1x6x6x2xi32> {
  %zero = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : tensor<1x6x6x2xi32>
  %r = linalg.conv_2d_nhwc_hwcf_q ins(%x, %w, %zero, %zw : tensor<1x8x8x4xi8>, tensor<3x3x4x2xi8>, i32, i32)
      outs(%zeros : tensor<1x6x6x2xi32>) -> tensor<1x6x6x2xi32>
  return %r : tensor<1x6x6x2xi32>
}

// -----

#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}

// CHECK-LABEL: func.func @centered_weights_become_signed(
// CHECK:         %[[SIGNED:.+]] = linalg.generic
// CHECK:           arith.xori
// CHECK:         %[[R:.+]] = linalg.generic {{.*}} ins(%{{.+}}, %[[SIGNED]] :
// CHECK-NOT:       arith.subi
// CHECK:         return %[[R]]
func.func @centered_weights_become_signed(%x: tensor<3xi8>, %init: tensor<i32>) -> tensor<i32> {
  %w = arith.constant dense<[1, 2, 200]> : tensor<3xi8>
  %center = arith.constant 128 : i32
  %r = linalg.generic #dot ins(%x, %w : tensor<3xi8>, tensor<3xi8>) outs(%init : tensor<i32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %wide_a = arith.extsi %a : i8 to i32
    %wide_b = arith.extui %b : i8 to i32
    %shifted = arith.subi %wide_b, %center : i32
    %p = arith.muli %wide_a, %shifted : i32
    %s = arith.addi %p, %sum : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: func.func @difference_of_two_arrays_stays(
// CHECK-NEXT:    linalg.generic
// CHECK:           arith.subi
// CHECK-NOT:     linalg.generic
func.func @difference_of_two_arrays_stays(%x: tensor<3xi8>, %y: tensor<3xi8>, %init: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic #dot ins(%x, %y : tensor<3xi8>, tensor<3xi8>) outs(%init : tensor<i32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %wide_a = arith.extsi %a : i8 to i32
    %wide_b = arith.extsi %b : i8 to i32
    %d = arith.subi %wide_a, %wide_b : i32
    %p = arith.muli %d, %wide_b : i32
    %s = arith.addi %sum, %p : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: func.func @only_a_product_that_fits_is_widened(
// CHECK:         arith.muli {{.*}} : i32
// CHECK:         arith.muli {{.*}} : i16
func.func @only_a_product_that_fits_is_widened(%x: tensor<3xi8>, %y: tensor<3xi8>, %init: tensor<i32>) -> tensor<i32> {
  %fits = linalg.generic #dot ins(%x, %y : tensor<3xi8>, tensor<3xi8>) outs(%init : tensor<i32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %wide_a = arith.extsi %a : i8 to i16
    %wide_b = arith.extsi %b : i8 to i16
    %p = arith.muli %wide_a, %wide_b : i16
    %wide = arith.extsi %p : i16 to i32
    %s = arith.addi %sum, %wide : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  %wraps = linalg.generic #dot ins(%x, %y : tensor<3xi8>, tensor<3xi8>) outs(%fits : tensor<i32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %wide_a = arith.extui %a : i8 to i16
    %wide_b = arith.extui %b : i8 to i16
    %p = arith.muli %wide_a, %wide_b : i16
    %wide = arith.extsi %p : i16 to i32
    %s = arith.addi %sum, %wide : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  return %wraps : tensor<i32>
}

// -----

// 131072 products of -128 and -128 are 2^31.
// CHECK-LABEL: func.func @only_an_i64_sum_that_fits_is_narrowed(
// CHECK:         linalg.generic {{.*}} tensor<131071xi8>) outs(%{{.+}} : tensor<i32>)
// CHECK:         arith.extsi %{{.+}} : i32 to i64
// CHECK:         linalg.dot {{.*}} tensor<131072xi8>)
func.func @only_an_i64_sum_that_fits_is_narrowed(%x: tensor<131071xi8>, %y: tensor<131072xi8>, %init: tensor<i64>) -> tensor<i64> {
  %fits = linalg.dot ins(%x, %x : tensor<131071xi8>, tensor<131071xi8>) outs(%init : tensor<i64>) -> tensor<i64>
  %r = linalg.dot ins(%y, %y : tensor<131072xi8>, tensor<131072xi8>) outs(%fits : tensor<i64>) -> tensor<i64>
  return %r : tensor<i64>
}

// -----

// CHECK-LABEL: func.func @widening_moves_into_the_product(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<2xi8>
// CHECK:         %[[PADDED:.+]] = tensor.pad %[[X]]
// CHECK:         linalg.generic {{.*}} ins(%[[PADDED]], %{{.+}} : tensor<3xi8>, tensor<3xi8>)
// CHECK:         linalg.dot {{.*}} : tensor<3xi32>, tensor<3xi32>)
func.func @widening_moves_into_the_product(%x: tensor<2xi8>, %init: tensor<i32>) -> tensor<i32> {
  %empty = tensor.empty() : tensor<2xi32>
  %wide = linalg.copy ins(%x : tensor<2xi8>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %zero = arith.constant 0 : i32
  %padded = tensor.pad %wide low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : i32
  } : tensor<2xi32> to tensor<3xi32>
  %small = arith.constant dense<[1, -128, 127]> : tensor<3xi32>
  %large = arith.constant dense<[1, -128, 128]> : tensor<3xi32>
  %narrowed = linalg.dot ins(%padded, %small : tensor<3xi32>, tensor<3xi32>) outs(%init : tensor<i32>) -> tensor<i32>
  %r = linalg.dot ins(%padded, %large : tensor<3xi32>, tensor<3xi32>) outs(%narrowed : tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// -----

// CHECK-LABEL: func.func @widening_passes_a_transpose(
// CHECK:         %[[TURNED:.+]] = linalg.transpose ins(%{{.+}} : tensor<3x2xi8>)
// CHECK:         linalg.generic {{.*}} ins(%[[TURNED]], %{{.+}} : tensor<2x3xi8>, tensor<3xi8>)
func.func @widening_passes_a_transpose(%a: tensor<3x2xi8>, %x: tensor<3xi8>, %init: tensor<2xi32>) -> tensor<2xi32> {
  %empty = tensor.empty() : tensor<3x2xi32>
  %wide = linalg.copy ins(%a : tensor<3x2xi8>) outs(%empty : tensor<3x2xi32>) -> tensor<3x2xi32>
  %other = tensor.empty() : tensor<2x3xi32>
  %turned = linalg.transpose ins(%wide : tensor<3x2xi32>) outs(%other : tensor<2x3xi32>) permutation = [1, 0]
  %r = linalg.matvec ins(%turned, %x : tensor<2x3xi32>, tensor<3xi8>) outs(%init : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

// CHECK-LABEL:  func.func @bytes_are_summed_as_integers(
// CHECK:          linalg.generic {{.*}} tensor<8xi8>) outs(%{{.+}} : tensor<i32>)
// CHECK:          arith.sitofp %{{.+}} : i32 to f32
// STRICT-LABEL: func.func @bytes_are_summed_as_integers(
// STRICT-NEXT:    linalg.dot
func.func @bytes_are_summed_as_integers(%x: tensor<8xi8>, %init: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%x, %x : tensor<8xi8>, tensor<8xi8>) outs(%init : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
