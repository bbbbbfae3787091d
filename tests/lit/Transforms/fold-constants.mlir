// RUN: hilt-opt %s --fold-constants --split-input-file | FileCheck %s
// RUN: hilt-opt %s --fold-constants=max-steps=3 --split-input-file | FileCheck %s --check-prefix=LIMIT
// RUN: hilt-opt %s --fold-constants=max-bytes=3 --split-input-file | FileCheck %s --check-prefix=LIMIT

// CHECK-LABEL: func.func @moves(
// CHECK-NEXT:    %[[R:.+]] = arith.constant dense<[9, 1, 4, 3, 6, 1, 4, 3, 6]>
// CHECK-NEXT:    return %[[R]]
// LIMIT-LABEL: func.func @moves(
// LIMIT:         tensor.extract_slice
func.func @moves() -> tensor<9xi8> {
  %all = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %part = tensor.extract_slice %all[0, 0] [2, 2] [1, 2] : tensor<2x3xi8> to tensor<2x2xi8>
  %empty = tensor.empty() : tensor<2x2xi8>
  %turned = linalg.transpose ins(%part : tensor<2x2xi8>) outs(%empty : tensor<2x2xi8>) permutation = [1, 0]
  %flat = tensor.collapse_shape %turned [[0, 1]] : tensor<2x2xi8> into tensor<4xi8>
  %padded = tensor.pad %flat low[1] high[0] {
  ^bb0(%i: index):
    %nine = arith.constant 9 : i8
    tensor.yield %nine : i8
  } : tensor<4xi8> to tensor<5xi8>
  %r = tensor.concat dim(0) %padded, %flat : (tensor<5xi8>, tensor<4xi8>) -> tensor<9xi8>
  return %r : tensor<9xi8>
}

// -----

// CHECK-LABEL: func.func @reduction_folds_but_no_contraction(
// CHECK:         %[[SUMS:.+]] = arith.constant dense<[3, 7]>
// CHECK:         linalg.matvec ins(%{{.+}}, %[[SUMS]] :
func.func @reduction_folds_but_no_contraction() -> tensor<2xi32> {
  %w = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %sums = linalg.reduce { arith.addi } ins(%w : tensor<2x2xi32>) outs(%zeros : tensor<2xi32>) dimensions = [1]
  %r = linalg.matvec ins(%w, %sums : tensor<2x2xi32>, tensor<2xi32>) outs(%zeros : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

// CHECK-LABEL: func.func @broadcast_is_read_but_never_stored(
// CHECK:         %[[SCALED:.+]] = arith.constant dense<{{\[}}[10, 200], [30, 400]]>
// CHECK:         %[[ROWS:.+]] = linalg.broadcast
// CHECK:         %[[SQUARES:.+]] = linalg.mul ins(%[[ROWS]], %[[ROWS]] :
// CHECK:         return %[[SCALED]], %[[SQUARES]]
func.func @broadcast_is_read_but_never_stored() -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %w = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %row = arith.constant dense<[10, 100]> : tensor<2xi32>
  %empty = tensor.empty() : tensor<2x2xi32>
  %rows = linalg.broadcast ins(%row : tensor<2xi32>) outs(%empty : tensor<2x2xi32>) dimensions = [0]
  %scaled = linalg.mul ins(%w, %rows : tensor<2x2xi32>, tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %squares = linalg.mul ins(%rows, %rows : tensor<2x2xi32>, tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %scaled, %squares : tensor<2x2xi32>, tensor<2x2xi32>
}

// -----

// CHECK-LABEL: func.func @undefined_values_are_left_to_the_run(
// CHECK:         linalg.div
func.func @undefined_values_are_left_to_the_run() -> tensor<2xi32> {
  %x = arith.constant dense<[1, 0]> : tensor<2xi32>
  %r = linalg.div ins(%x, %x : tensor<2xi32>, tensor<2xi32>) outs(%x : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

// CHECK-LABEL: func.func @lookup_in_a_resource(
// CHECK-NEXT:    arith.constant dense<[true, true, false]>
// CHECK-NEXT:    return
func.func @lookup_in_a_resource() -> tensor<3xi1> {
  %table = arith.constant dense_resource<table> : tensor<3xi8>
  %empty = tensor.empty() : tensor<3xi1>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%empty : tensor<3xi1>) {
  ^bb0(%old: i1):
    %last = arith.constant 2 : index
    %zero = arith.constant 0 : i8
    %i = linalg.index 0 : index
    %back = arith.subi %last, %i : index
    %v = tensor.extract %table[%back] : tensor<3xi8>
    %is_negative = arith.cmpi slt, %v, %zero : i8
    linalg.yield %is_negative : i1
  } -> tensor<3xi1>
  return %r : tensor<3xi1>
}

{-# dialect_resources: {builtin: {table: "0x0100000001FF80"}} #-}

// -----

// CHECK-LABEL: func.func @constant_part_of_a_body(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<8x2xf32>
// CHECK:         %[[DEVIATIONS:.+]] = arith.constant dense<[2.000000e+00, 3.000000e+00]>
// CHECK:         linalg.generic {{.*}} ins(%[[X]], %[[DEVIATIONS]] :
// CHECK-NEXT:    ^bb0
// CHECK-NEXT:      arith.divf
// CHECK-NEXT:      linalg.yield
func.func @constant_part_of_a_body(%x: tensor<8x2xf32>) -> tensor<8x2xf32> {
  %variances = arith.constant dense<[3.0, 8.0]> : tensor<2xf32>
  %one = arith.constant 1.0 : f32
  %r = linalg.generic {indexing_maps = [affine_map<(i, c) -> (c)>, affine_map<(i, c) -> (i, c)>, affine_map<(i, c) -> (i, c)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%variances, %x : tensor<2xf32>, tensor<8x2xf32>) outs(%x : tensor<8x2xf32>) {
  ^bb0(%variance: f32, %v: f32, %old: f32):
    %shifted = arith.addf %variance, %one : f32
    %deviation = math.sqrt %shifted : f32
    %q = arith.divf %v, %deviation : f32
    linalg.yield %q : f32
  } -> tensor<8x2xf32>
  return %r : tensor<8x2xf32>
}

// -----

// CHECK-NOT:   @weights
// CHECK-LABEL: func.func @only_a_view_of_a_constant_folds(
// CHECK:         %[[CHANGING:.+]] = memref.subview
// CHECK:         %[[PART:.+]] = memref.get_global @[[NAME:.+]] : memref<2xi8>
// CHECK:         linalg.dot ins(%[[PART]], %[[CHANGING]] :
// CHECK:       memref.global "private" constant @[[NAME]] : memref<2xi8> = dense<[2, 5]>
memref.global constant @weights : memref<2x3xi8> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @state : memref<2x3xi8> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func @only_a_view_of_a_constant_folds(%out: memref<i32>) {
  %weights = memref.get_global @weights : memref<2x3xi8>
  %state = memref.get_global @state : memref<2x3xi8>
  %a = memref.subview %weights[0, 1] [2, 1] [1, 1] : memref<2x3xi8> to memref<2xi8, strided<[3], offset: 1>>
  %b = memref.subview %state[0, 1] [2, 1] [1, 1] : memref<2x3xi8> to memref<2xi8, strided<[3], offset: 1>>
  linalg.dot ins(%a, %b : memref<2xi8, strided<[3], offset: 1>>, memref<2xi8, strided<[3], offset: 1>>) outs(%out : memref<i32>)
  return
}

// -----

// CHECK-LABEL: func.func @a_body_with_effects_stays(
// CHECK:         linalg.generic
// CHECK:           cf.assert
// CHECK:           memref.store
#same = affine_map<(i) -> (i)>
func.func @a_body_with_effects_stays(%log: memref<2xi32>, %ok: i1) -> tensor<2xi32> {
  %known = arith.constant dense<[3, 4]> : tensor<2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%known : tensor<2xi32>) outs(%empty : tensor<2xi32>) {
  ^bb0(%element: i32, %old: i32):
    cf.assert %ok, "checked at each point"
    %i = linalg.index 0 : index
    memref.store %element, %log[%i] : memref<2xi32>
    linalg.yield %element : i32
  } -> tensor<2xi32>
  return %r : tensor<2xi32>
}
