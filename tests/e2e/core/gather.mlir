// The reference lowers these ops as the compiler does, so the results are spelled out.
// RUN: rm -rf %t && mkdir %t && cp %s %t/kernel.mlir
// RUN: %{npy} %t/in_0.npy f4 3,2 10 11 20 21 30 31
// RUN: %{npy} %t/result_0.npy f4 2,2 30 31 10 11
// RUN: %{npy} %t/result_1.npy f4 3,2 30 31 10 11 30 31
// RUN: hilt run %t --set hw.mesh=1x1

func.func @move_rows(%table: tensor<3x2xf32>) -> (tensor<2x2xf32>, tensor<3x2xf32>) {
  %from = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %to = arith.constant dense<[[0], [1]]> : tensor<2x1xindex>
  %rows = tensor.gather %table[%from] gather_dims([0])
      : (tensor<3x2xf32>, tensor<2x1xi32>) -> tensor<2x2xf32>
  %moved = tensor.scatter %rows into %table[%to] scatter_dims([0]) unique
      : (tensor<2x2xf32>, tensor<3x2xf32>, tensor<2x1xindex>) -> tensor<3x2xf32>
  return %rows, %moved : tensor<2x2xf32>, tensor<3x2xf32>
}
