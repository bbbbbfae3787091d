// RUN: hilt-opt %s --normalize-sparse-ops --split-input-file --verify-diagnostics | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!csr = tensor<8x8xf32, #csr>

// CHECK-DAG: #[[$SLICE:.+]] = #sparse_tensor.encoding<{{.+}}slice(1, 2, 3){{.+}}slice(?, 4, 1)

// CHECK-LABEL: func.func @no_two_ops_insert_into_one_tensor(
// CHECK:         %[[FIRST:.+]] = bufferization.alloc_tensor()
// CHECK:         linalg.generic {{.+}} outs(%[[FIRST]] :
// CHECK:         %[[SECOND:.+]] = bufferization.alloc_tensor()
// CHECK:         linalg.generic {{.+}} outs(%[[SECOND]] :
// CHECK-NOT:     sparse_tensor.print
func.func @no_two_ops_insert_into_one_tensor(%a: !csr) -> (!csr, !csr) {
  %empty = tensor.empty() : !csr
  %r = linalg.abs ins(%a : !csr) outs(%empty : !csr) -> !csr
  %s = linalg.negf ins(%a : !csr) outs(%empty : !csr) -> !csr
  sparse_tensor.print %s : !csr
  return %r, %s : !csr, !csr
}

// CHECK-LABEL: func.func @a_slice_is_read_in_place_but_returned_as_a_copy(
// CHECK:         %[[PART:.+]] = tensor.extract_slice {{.+}} to tensor<2x4xf32, #[[$SLICE]]>
// CHECK:         %[[COPY:.+]] = sparse_tensor.convert %[[PART]]
// CHECK:         linalg.generic {{.+}} ins(%[[PART]] :
// CHECK:         return %[[COPY]]
func.func @a_slice_is_read_in_place_but_returned_as_a_copy(%a: !csr, %first: index, %d: tensor<2x4xf32>)
    -> (tensor<2x4xf32, #csr>, tensor<2x4xf32>) {
  %part = tensor.extract_slice %a[1, %first] [2, 4] [3, 1] : !csr to tensor<2x4xf32, #csr>
  %r = linalg.abs ins(%part : tensor<2x4xf32, #csr>) outs(%d : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %part, %r : tensor<2x4xf32, #csr>, tensor<2x4xf32>
}

// CHECK-LABEL: func.func @only_casts_of_sparse_tensors_become_calls(
// CHECK:         %[[SPARSE:.+]] = sparse_tensor.convert {{.+}} to tensor<8x8xf32, #
// CHECK:         call @hilt_shape_cast(%[[SPARSE]])
// CHECK:         tensor.cast
func.func @only_casts_of_sparse_tensors_become_calls(%d: tensor<8x8xf32>) -> (tensor<?x8xf32, #csr>, tensor<?x8xf32>) {
  %r = sparse_tensor.convert %d : tensor<8x8xf32> to tensor<?x8xf32, #csr>
  %s = tensor.cast %d : tensor<8x8xf32> to tensor<?x8xf32>
  return %r, %s : tensor<?x8xf32, #csr>, tensor<?x8xf32>
}

// CHECK-LABEL: func.func @a_select_becomes_a_branch(
// CHECK-SAME:    %[[FIRST:[^:]+]]: i1, %[[A:[^:]+]]:
// CHECK:         scf.if %[[FIRST]]
// CHECK-NEXT:      scf.yield %[[A]]
func.func @a_select_becomes_a_branch(%first: i1, %a: !csr, %b: !csr) -> !csr {
  %r = arith.select %first, %a, %b : !csr
  return %r : !csr
}

// CHECK-LABEL: func.func @only_a_sampled_product_becomes_generic(
// CHECK:         linalg.matmul
// CHECK:         %[[ZEROS:.+]] = arith.constant dense<0.{{0+}}e+00>
// CHECK:         linalg.generic {{.+}}"reduction"{{.+}} outs(%[[ZEROS]] :
func.func @only_a_sampled_product_becomes_generic(%a: !csr, %d: tensor<8x8xf32>, %e: !csr) -> !csr {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%d : tensor<8x8xf32>) -> tensor<8x8xf32>
  %p = linalg.matmul ins(%d, %d : tensor<8x8xf32>, tensor<8x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  %q = linalg.matmul ins(%p, %d : tensor<8x8xf32>, tensor<8x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  %r = linalg.mul ins(%q, %a : tensor<8x8xf32>, !csr) outs(%e : !csr) -> !csr
  return %r : !csr
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @reads_a_file(%name: !llvm.ptr) -> tensor<8x8xf32, #csr> {
  // expected-error @below {{a tile has no files; make the tensor an argument or a result}}
  %r = sparse_tensor.new %name : !llvm.ptr to tensor<8x8xf32, #csr>
  return %r : tensor<8x8xf32, #csr>
}
