// RUN: hilt-opt %s --normalize-sparse-ops --normalize-sparse-linalg --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#csc = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>
#bsr = #sparse_tensor.encoding<{map = (i, j) -> (
    i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)}>
!csr = tensor<8x8xf32, #csr>
!csc = tensor<8x8xf32, #csc>
#same = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func.func @an_update_copies_the_levels(
// CHECK:         %[[LEVELS:.+]] = sparse_tensor.reinterpret_map
// CHECK:         %[[COPY:.+]] = bufferization.alloc_tensor() copy(%[[LEVELS]])
// CHECK:         %[[OWN:.+]] = sparse_tensor.reinterpret_map %[[COPY]]
// CHECK:         linalg.generic {{.+}} outs(%[[OWN]] :
func.func @an_update_copies_the_levels(%a: !csc) -> !csc {
  %r = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%a : !csc) {
  ^bb0(%x: f32):
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  } -> !csc
  return %r : !csc
}

// CHECK-LABEL: func.func @a_union_reads_its_destination_as_an_input(
// CHECK-SAME:    %[[A:[^:]+]]: {{[^%]+}}%[[B:[^:]+]]:
// CHECK:         %[[EMPTY:.+]] = bufferization.alloc_tensor() :
// CHECK:         linalg.generic {{.+}} ins(%[[B]], %[[A]] : {{.+}} outs(%[[EMPTY]] :
func.func @a_union_reads_its_destination_as_an_input(%a: !csr, %b: !csr) -> !csr {
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%b : !csr) outs(%a : !csr) {
  ^bb0(%x: f32, %old: f32):
    %y = arith.addf %x, %old : f32
    linalg.yield %y : f32
  } -> !csr
  return %r : !csr
}

// CHECK-LABEL: func.func @only_a_single_block_is_hidden(
// CHECK:         linalg.generic {{.+}} ins(%{{.+}} : tensor<?x?xf32, #
// CHECK:         linalg.generic {{.+}} ins(%{{.+}} : tensor<4x4xf32, #
func.func @only_a_single_block_is_hidden(%a: tensor<4x2xf32, #bsr>, %b: tensor<4x4xf32, #bsr>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.reduce { arith.addf } ins(%a : tensor<4x2xf32, #bsr>) outs(%y : tensor<4xf32>) dimensions = [1]
  %s = linalg.reduce { arith.addf } ins(%b : tensor<4x4xf32, #bsr>) outs(%r : tensor<4xf32>) dimensions = [1]
  return %s : tensor<4xf32>
}

// CHECK:       func.func private @hilt_reduction(
// CHECK:         %[[EMPTY:.+]] = bufferization.alloc_tensor() :
// CHECK:         linalg.generic {{.+}} outs(%[[EMPTY]] :
// CHECK-LABEL: func.func @only_a_nested_reduction_is_outlined(
// CHECK:         linalg.generic
// CHECK:         scf.if
// CHECK-NEXT:      call @hilt_reduction(
func.func @only_a_nested_reduction_is_outlined(%a: !csr, %again: i1) -> !csr {
  %empty = tensor.empty() : !csr
  %p = linalg.matmul ins(%a, %a : !csr, !csr) outs(%empty : !csr) -> !csr
  %r = scf.if %again -> !csr {
    %q = linalg.matmul ins(%p, %a : !csr, !csr) outs(%empty : !csr) -> !csr
    scf.yield %q : !csr
  } else {
    scf.yield %p : !csr
  }
  return %r : !csr
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!csr = tensor<8x8xf32, #csr>
func.func @accumulates(%a: !csr) -> !csr {
  // expected-error @below {{cannot reduce into a sparse tensor that has entries; reduce into a tensor.empty, and add the two}}
  %r = linalg.matmul ins(%a, %a : !csr, !csr) outs(%a : !csr) -> !csr
  return %r : !csr
}
