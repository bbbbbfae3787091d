// A quantised layer whose weights are pruned in blocks of 32x32. On a PIM target
// each stored block passes through a crossbar, and the others cost nothing.
#blocks = #sparse_tensor.encoding<{map = (i, j) -> (
    i floordiv 32 : dense, j floordiv 32 : compressed, i mod 32 : dense, j mod 32 : dense)}>
!weights = tensor<512x512xi8, #blocks>

func.func @pruned_i8(%weights: !weights, %inputs: tensor<512x64xi8>) -> tensor<512x64xi32> {
  %zeros = arith.constant dense<0> : tensor<512x64xi32>
  %product = linalg.matmul ins(%weights, %inputs : !weights, tensor<512x64xi8>)
      outs(%zeros : tensor<512x64xi32>) -> tensor<512x64xi32>
  return %product : tensor<512x64xi32>
}
