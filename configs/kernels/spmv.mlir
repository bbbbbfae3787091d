// y + A x, for a matrix in CSR. The matrix decides all sizes:
//   hilt run spmv.mlir --in 0=../matrices/plate.mtx
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!matrix = tensor<?x?xf32, #csr>
!vector = tensor<?xf32>

func.func @spmv(%a: !matrix, %x: !vector, %y: !vector) -> !vector {
  %sum = linalg.matvec ins(%a, %x : !matrix, !vector) outs(%y : !vector) -> !vector
  return %sum : !vector
}
