// RUN: hilt-opt %s --normalize-sparse-ops --densify-unknown-ops --verify-diagnostics | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!csr = tensor<8x8xf32, #csr>
!vector = tensor<8xf32>

// CHECK-LABEL: func.func @only_what_may_change_a_zero(
// CHECK-SAME:    %[[A:[^:]+]]:
// CHECK:         linalg.generic {{.+}} ins(%[[A]] :
// CHECK:         %[[DENSE:.+]] = sparse_tensor.convert %[[A]] {{.+}} to tensor<8x8xf32>
// CHECK:         %[[POWERS:.+]] = linalg.generic {{.+}} ins(%[[DENSE]] :
// CHECK:         sparse_tensor.convert %[[POWERS]] : tensor<8x8xf32> to
func.func @only_what_may_change_a_zero(%a: !csr, %e: !csr) -> (!csr, !csr) {
  %r = linalg.sqrt ins(%a : !csr) outs(%e : !csr) -> !csr
  // expected-remark @below {{linalg.generic works on dense copies of its sparse tensors: the sparsifier cannot tell what its body gives for a missing entry}}
  %s = linalg.exp ins(%a : !csr) outs(%e : !csr) -> !csr
  return %r, %s : !csr, !csr
}

#all = affine_map<(i, j) -> (i, j)>
#by_column = {indexing_maps = [#all, affine_map<(i, j) -> (j)>, #all], iterator_types = ["parallel", "parallel"]}

func.func @only_a_union_with_a_broadcast(%a: !csr, %x: !vector, %e: !csr) -> (!csr, !csr) {
  %r = linalg.generic #by_column ins(%a, %x : !csr, !vector) outs(%e : !csr) {
  ^bb0(%entry: f32, %scale: f32, %old: f32):
    %product = arith.mulf %entry, %scale : f32
    linalg.yield %product : f32
  } -> !csr
  // expected-remark @below {{cannot fill their gaps with a broadcast}}
  %s = linalg.generic #by_column ins(%a, %x : !csr, !vector) outs(%e : !csr) {
  ^bb0(%entry: f32, %bias: f32, %old: f32):
    %sum = arith.addf %entry, %bias : f32
    linalg.yield %sum : f32
  } -> !csr
  return %r, %s : !csr, !csr
}

func.func @only_a_maximum_along_rows(%a: !csr, %y: !vector, %z: tensor<f32>) -> (!vector, !vector, tensor<f32>) {
  %r = linalg.reduce { arith.addf } ins(%a : !csr) outs(%y : !vector) dimensions = [1]
  // expected-remark @below {{its reduction is no sum over their entries}}
  %s = linalg.reduce { arith.maximumf } ins(%a : !csr) outs(%y : !vector) dimensions = [1]
  %t = linalg.reduce { arith.maximumf } ins(%a : !csr) outs(%z : tensor<f32>) dimensions = [0, 1]
  return %r, %s, %t : !vector, !vector, tensor<f32>
}

#along = affine_map<(i) -> (i)>
func.func @diagonal(%a: !csr, %y: !vector) -> !vector {
  // expected-remark @below {{the sparsifier cannot follow their subscripts}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, #along], iterator_types = ["parallel"]}
      ins(%a : !csr) outs(%y : !vector) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> !vector
  return %r : !vector
}

#same = affine_map<(i, j) -> (i, j)>
func.func @two_results(%a: !csr) -> (!csr, !csr) {
  // expected-remark @below {{it has several results}}
  %r:2 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} outs(%a, %a : !csr, !csr) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %y, %x : f32, f32
  } -> (!csr, !csr)
  return %r#0, %r#1 : !csr, !csr
}

func.func @single_elements_and_rows(%a: !csr, %i: index) -> (f32, !vector) {
  // expected-remark @below {{tensor.extract works on dense copies of its sparse tensors: the sparsifier has no such op}}
  %x = tensor.extract %a[%i, %i] : !csr
  // expected-remark @below {{the sparsifier has no slices of a lower rank}}
  %row = tensor.extract_slice %a[%i, 0] [1, 8] [1, 1] : !csr to !vector
  return %x, %row : f32, !vector
}

func.func @only_a_comparison_that_zeros_satisfy(%a: !csr, %b: !csr, %flags: tensor<8x8xi1>) -> tensor<8x8xi1> {
  %r = linalg.map { arith.cmpf {predicate = 4} } ins(%a, %b : !csr, !csr) outs(%flags : tensor<8x8xi1>)
  // expected-remark @below {{the sparsifier cannot tell what its body gives for a missing entry}}
  %s = linalg.map { arith.cmpf {predicate = 5} } ins(%a, %b : !csr, !csr) outs(%r : tensor<8x8xi1>)
  return %s : tensor<8x8xi1>
}

!blocks = tensor<8x8xf32, #sparse_tensor.encoding<{map = (i, j) -> (
    i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)}>>
func.func @only_a_union_with_blocks(%a: !blocks, %d: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %r = linalg.mul ins(%a, %d : !blocks, tensor<8x8xf32>) outs(%d : tensor<8x8xf32>) -> tensor<8x8xf32>
  // expected-remark @below {{the sparsifier cannot visit the missing blocks}}
  %s = linalg.add ins(%a, %r : !blocks, tensor<8x8xf32>) outs(%d : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %s : tensor<8x8xf32>
}

func.func @only_operands_with_other_blocks(%a: !blocks, %b: !csr, %d: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %r = linalg.matmul ins(%a, %a : !blocks, !blocks) outs(%d : tensor<8x8xf32>) -> tensor<8x8xf32>
  // expected-remark @below {{their blocks differ}}
  %s = linalg.matmul ins(%a, %b : !blocks, !csr) outs(%r : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %s : tensor<8x8xf32>
}

func.func @two_open_sizes(%b: tensor<8x?xf32, #csr>, %n: index) -> tensor<8x?x?xf32> {
  // expected-remark @below {{the sparsifier cannot split a size into several open ones}}
  %r = tensor.expand_shape %b [[0], [1, 2]] output_shape [8, %n, %n] : tensor<8x?xf32, #csr> into tensor<8x?x?xf32>
  return %r : tensor<8x?x?xf32>
}
