// A product of int8 matrices that is bound by global memory, most of all by its 1 MiB of sums.
func.func @matmul(%inputs: tensor<1024x256xi8>, %weights: tensor<256x256xi8>)
    -> tensor<1024x256xi32> {
  %zero = arith.constant dense<0> : tensor<1024x256xi32>
  %sums = linalg.matmul ins(%inputs, %weights : tensor<1024x256xi8>, tensor<256x256xi8>)
                        outs(%zero : tensor<1024x256xi32>) -> tensor<1024x256xi32>
  return %sums : tensor<1024x256xi32>
}
