// RUN: hilt-opt %s --report-work --split-input-file --verify-diagnostics -o /dev/null

// Each matrix is 8x6, with 10 entries in 7 rows and 5 columns.

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// Reads 10 values, 10 columns, 7 starts of rows, 5 elements of %x and 8 of %y.
// expected-remark @+1 {{operations 10, crossbar 0, read 160, written 32}}
func.func @spmv(%a: tensor<8x6xf32, #csr>, %x: tensor<6xf32>, %y: tensor<8xf32>) -> tensor<8xf32>
    attributes {hilt.sparse_inputs = [{argument = 0, sizes = array<i64: 8, 6>, lengths = array<i64: 9, 10, 10>,
        positions = array<i64: 8, 10>, prefixes = array<i64: 7, 10>, indices = array<i64: 7, 5>}]} {
  %r = linalg.matvec ins(%a, %x : tensor<8x6xf32, #csr>, tensor<6xf32>) outs(%y : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// A sum of all entries needs no positions or coordinates.
// expected-remark @+1 {{operations 9, crossbar 0, read 44, written 4}}
func.func @total(%a: tensor<8x6xf32, #csr>, %y: tensor<f32>) -> tensor<f32>
    attributes {hilt.sparse_inputs = [{argument = 0, sizes = array<i64: 8, 6>, lengths = array<i64: 9, 10, 10>,
        positions = array<i64: 8, 10>, prefixes = array<i64: 7, 10>, indices = array<i64: 7, 5>}]} {
  %r = linalg.reduce { arith.addf } ins(%a : tensor<8x6xf32, #csr>) outs(%y : tensor<f32>) dimensions = [0, 1]
  return %r : tensor<f32>
}
