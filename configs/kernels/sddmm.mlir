// A sampled dense-dense product: U V^T, but only where S has an entry, and
// times that entry. The result has the entries of S, which decides all sizes:
//   hilt run sddmm.mlir --in 0=../matrices/plate.mtx
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!matrix = tensor<?x?xf32, #csr>
!factor = tensor<?x32xf32>

func.func @sddmm(%s: !matrix, %u: !factor, %v: !factor) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %s, %c0 : !matrix
  %columns = tensor.dim %s, %c1 : !matrix
  %empty = tensor.empty(%rows, %columns) : !matrix
  %sampled = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, k)>,
                       affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%s, %u, %v : !matrix, !factor, !factor) outs(%empty : !matrix) {
  ^bb0(%weight: f32, %left: f32, %right: f32, %sum: f32):
    %product = arith.mulf %left, %right : f32
    %term = arith.mulf %weight, %product : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> !matrix
  return %sampled : !matrix
}
