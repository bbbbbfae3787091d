// RUN: hilt-opt %s --normalize-sparse-ops --sparse-reinterpret-map --sparsify-linalg \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!csr = tensor<8x8xf32, #csr>
!matrix = tensor<8x8xf32>

// CHECK-LABEL: func.func @a_dense_result_has_a_buffer_of_its_own(
// CHECK-SAME:    %[[Y:[^:]+]]: tensor<8xf32>
// CHECK:         %[[BUFFER:.+]] = memref.alloc()
// CHECK:         bufferization.materialize_in_destination %[[Y]] in writable %[[BUFFER]]
// CHECK:         memref.store %{{.+}}, %[[BUFFER]]
func.func @a_dense_result_has_a_buffer_of_its_own(%y: tensor<8xf32>, %a: !csr) -> tensor<8xf32> {
  %r = linalg.reduce { arith.addf } ins(%a : !csr) outs(%y : tensor<8xf32>) dimensions = [1]
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func.func @a_sampled_result_is_stored_by_position(
// CHECK-SAME:    %[[A:[^:]+]]:
// CHECK:         %[[COPY:.+]] = bufferization.alloc_tensor() copy(%[[A]])
// CHECK:         %[[NEW:.+]] = sparse_tensor.values %[[COPY]]
// CHECK:         %[[OLD:.+]] = sparse_tensor.values %[[A]]
// CHECK:         memref.load %[[OLD]][%[[POSITION:.+]]]
// CHECK:         memref.store %{{.+}}, %[[NEW]][%[[POSITION]]]
// CHECK:         return %[[COPY]]
func.func @a_sampled_result_is_stored_by_position(%a: !csr, %d: !matrix) -> !csr {
  %empty = tensor.empty() : !csr
  %r = linalg.mul ins(%a, %d : !csr, !matrix) outs(%empty : !csr) -> !csr
  return %r : !csr
}

// CHECK-LABEL: func.func @a_result_with_further_entries_is_inserted(
// CHECK-NOT:     copy(
// CHECK:         tensor.insert
func.func @a_result_with_further_entries_is_inserted(%a: !csr, %d: !matrix) -> !csr {
  %empty = tensor.empty() : !csr
  %r = linalg.add ins(%a, %d : !csr, !matrix) outs(%empty : !csr) -> !csr
  return %r : !csr
}

// -----

#list = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
#along = affine_map<(i) -> (i)>
func.func @unknown_beside_a_semiring(%a: tensor<8xf32, #list>, %y: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{the sparsifier has no loops for this op: it cannot tell what the body gives for a missing entry}}
  %r = linalg.generic {indexing_maps = [#along, #along], iterator_types = ["parallel"]}
      ins(%a : tensor<8xf32, #list>) outs(%y : tensor<8xf32>) {
  ^bb0(%x: f32, %old: f32):
    %none = sparse_tensor.unary %x : f32 to f32 present = {} absent = {}
    %power = math.exp %none : f32
    linalg.yield %power : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}
