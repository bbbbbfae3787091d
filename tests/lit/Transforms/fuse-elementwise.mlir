// RUN: hilt-opt %s --fuse-elementwise --canonicalize | FileCheck %s
// RUN: hilt-opt %s --fuse-elementwise=max-ops=1 | FileCheck %s --check-prefix=CAPPED
// RUN: hilt-opt %s --fuse-elementwise=max-operands=2 | FileCheck %s --check-prefix=CAPPED

!row = tensor<8xf32>
!matrix = tensor<8x8xf32>

// CHECK-LABEL: func.func @a_chain_becomes_one_body(
// CHECK:         linalg.generic
// CHECK:           %[[SUM:.+]] = arith.addf
// CHECK:           %[[EXP:.+]] = math.exp %[[SUM]]
// CHECK:           arith.mulf %[[SUM]], %[[EXP]]
// CHECK-NOT:     ins(
// CAPPED-LABEL: func.func @a_chain_becomes_one_body(
// CAPPED:         linalg.add
func.func @a_chain_becomes_one_body(%a: !row, %b: !row) -> !row {
  %sum = linalg.add ins(%a, %b : !row, !row) outs(%a : !row) -> !row
  %exp = linalg.exp ins(%sum : !row) outs(%sum : !row) -> !row
  %product = linalg.mul ins(%sum, %exp : !row, !row) outs(%exp : !row) -> !row
  return %product : !row
}

// CHECK-LABEL: func.func @splats_move_into_the_body(
// CHECK-SAME:    %[[A:[^:]+]]: tensor<8xf32>, %[[FLOOR:[^:]+]]: f32
// CHECK:         %[[TWO:.+]] = arith.constant 2.0{{.*}} : f32
// CHECK:         linalg.generic {{.*}} ins(%[[A]] : tensor<8xf32>)
// CHECK:           arith.mulf %{{.+}}, %[[TWO]]
// CHECK:           arith.maximumf %{{.+}}, %[[FLOOR]]
func.func @splats_move_into_the_body(%a: !row, %floor: f32) -> !row {
  %twos = arith.constant dense<2.0> : !row
  %floors = linalg.fill ins(%floor : f32) outs(%a : !row) -> !row
  %twice = linalg.mul ins(%a, %twos : !row, !row) outs(%a : !row) -> !row
  %top = linalg.max ins(%twice, %floors : !row, !row) outs(%a : !row) -> !row
  return %top : !row
}

// CHECK-LABEL: func.func @a_plain_reduction_absorbs_its_producer(
// CHECK:         linalg.generic {{.*}}["parallel", "reduction"]
// CHECK:           math.exp
// CHECK-NEXT:      arith.addf
func.func @a_plain_reduction_absorbs_its_producer(%a: !matrix, %sums: !row) -> !row {
  %exp = linalg.exp ins(%a : !matrix) outs(%a : !matrix) -> !matrix
  %result = linalg.reduce { arith.addf } ins(%exp : !matrix) outs(%sums : !row) dimensions = [1]
  return %result : !row
}

// CHECK-LABEL: func.func @contractions_and_windows_absorb_nothing(
// CHECK:         linalg.exp
// CHECK-NEXT:    linalg.dot
// CHECK-NEXT:    linalg.log
// CHECK-NEXT:    linalg.conv_1d
func.func @contractions_and_windows_absorb_nothing(%a: !row, %taps: tensor<3xf32>,
    %sum: tensor<f32>, %sums: tensor<6xf32>) -> (tensor<f32>, tensor<6xf32>) {
  %exp = linalg.exp ins(%a : !row) outs(%a : !row) -> !row
  %dot = linalg.dot ins(%exp, %a : !row, !row) outs(%sum : tensor<f32>) -> tensor<f32>
  %log = linalg.log ins(%a : !row) outs(%a : !row) -> !row
  %conv = linalg.conv_1d ins(%log, %taps : !row, tensor<3xf32>) outs(%sums : tensor<6xf32>)
      -> tensor<6xf32>
  return %dot, %conv : tensor<f32>, tensor<6xf32>
}

// CHECK-LABEL: func.func @a_broadcast_fuses_but_not_the_work_under_it(
// CHECK:         %[[EXP:.+]] = linalg.exp
// CHECK-NOT:     linalg.broadcast
// CHECK:         linalg.generic {{.*}} ins(%{{.+}}, %[[EXP]] : tensor<8x8xf32>, tensor<8xf32>)
func.func @a_broadcast_fuses_but_not_the_work_under_it(%a: !matrix, %b: !row) -> !matrix {
  %exp = linalg.exp ins(%b : !row) outs(%b : !row) -> !row
  %rows = linalg.broadcast ins(%exp : !row) outs(%a : !matrix) dimensions = [0]
  %sum = linalg.add ins(%a, %rows : !matrix, !matrix) outs(%a : !matrix) -> !matrix
  return %sum : !matrix
}

// CHECK-LABEL: func.func @work_is_not_repeated_for_two_users(
// CHECK:         linalg.exp
// CHECK-NEXT:    linalg.abs
// CHECK-NEXT:    linalg.log
func.func @work_is_not_repeated_for_two_users(%a: !row) -> (!row, !row) {
  %exp = linalg.exp ins(%a : !row) outs(%a : !row) -> !row
  %abs = linalg.abs ins(%exp : !row) outs(%a : !row) -> !row
  %log = linalg.log ins(%exp : !row) outs(%a : !row) -> !row
  return %abs, %log : !row, !row
}

// CHECK-LABEL: func.func @a_returned_value_becomes_a_second_result(
// CHECK:         %[[BOTH:.+]]:2 = linalg.generic
// CHECK:         return %[[BOTH]]#0, %[[BOTH]]#1
func.func @a_returned_value_becomes_a_second_result(%a: !row) -> (!row, !row) {
  %exp = linalg.exp ins(%a : !row) outs(%a : !row) -> !row
  %square = linalg.mul ins(%exp, %exp : !row, !row) outs(%a : !row) -> !row
  return %exp, %square : !row, !row
}

// CHECK-LABEL: func.func @work_does_not_move_into_a_loop(
// CHECK:         linalg.exp
// CHECK:         scf.for
func.func @work_does_not_move_into_a_loop(%a: !row, %from: index, %to: index) -> !row {
  %exp = linalg.exp ins(%a : !row) outs(%a : !row) -> !row
  %last = scf.for %i = %from to %to step %from iter_args(%sum = %a) -> !row {
    %next = linalg.add ins(%sum, %exp : !row, !row) outs(%sum : !row) -> !row
    scf.yield %next : !row
  }
  return %last : !row
}

!bytes = tensor<8x8xi8>
!sums = tensor<8x8xi32>
!image = tensor<2x4x8xi32>

// CHECK-LABEL: func.func @sums_are_read_without_a_reshape(
// CHECK:         %[[SUMS:.+]] = linalg.matmul
// CHECK:         %[[BIASED:.+]] = linalg.generic {{.*}} ins(%[[SUMS]],
// CHECK:         tensor.expand_shape %[[BIASED]]
func.func @sums_are_read_without_a_reshape(%a: !bytes, %zeros: !sums, %bias: !image) -> !image {
  %sums = linalg.matmul ins(%a, %a : !bytes, !bytes) outs(%zeros : !sums) -> !sums
  %image = tensor.expand_shape %sums [[0, 1], [2]] output_shape [2, 4, 8] : !sums into !image
  %biased = linalg.add ins(%image, %bias : !image, !image) outs(%image : !image) -> !image
  return %biased : !image
}

// CHECK-LABEL: func.func @each_product_keeps_its_own_consumer(
// CHECK:         linalg.mul
// CHECK:         linalg.add
func.func @each_product_keeps_its_own_consumer(%a: !bytes, %b: !bytes, %c: !sums) -> !sums {
  %first = linalg.matmul ins(%a, %b : !bytes, !bytes) outs(%c : !sums) -> !sums
  %scaled = linalg.mul ins(%first, %c : !sums, !sums) outs(%c : !sums) -> !sums
  %second = linalg.matmul ins(%b, %a : !bytes, !bytes) outs(%c : !sums) -> !sums
  %sum = linalg.add ins(%scaled, %second : !sums, !sums) outs(%c : !sums) -> !sums
  return %sum : !sums
}

// CHECK-LABEL: func.func @a_reshape_does_not_keep_a_reduction_apart(
// CHECK:         tensor.expand_shape
// CHECK:         linalg.generic {{.*}}"reduction"
// CHECK:           math.exp
func.func @a_reshape_does_not_keep_a_reduction_apart(%a: tensor<64xf32>, %sums: !row) -> !row {
  %exp = linalg.exp ins(%a : tensor<64xf32>) outs(%a : tensor<64xf32>) -> tensor<64xf32>
  %rows = tensor.expand_shape %exp [[0, 1]] output_shape [8, 8] : tensor<64xf32> into !matrix
  %result = linalg.reduce { arith.addf } ins(%rows : !matrix) outs(%sums : !row) dimensions = [1]
  return %result : !row
}
