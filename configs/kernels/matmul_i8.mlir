// A quantised layer: a batch of 32 int8 vectors times a 256x128 int8 matrix,
// summed exactly in i32. On a PIM target the matrix stays in the crossbars.
func.func @matmul_i8(%inputs: tensor<32x256xi8>, %weights: tensor<256x128xi8>)
    -> tensor<32x128xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<32x128xi32>
  %sums = linalg.fill ins(%zero : i32) outs(%empty : tensor<32x128xi32>) -> tensor<32x128xi32>
  %product = linalg.matmul
      ins(%inputs, %weights : tensor<32x256xi8>, tensor<256x128xi8>)
      outs(%sums : tensor<32x128xi32>) -> tensor<32x128xi32>
  return %product : tensor<32x128xi32>
}
