// A 3x3 max pool with a stride of 2.

!i = tensor<1x65x65x32xf32>
!o = tensor<1x32x32x32xf32>
func.func @max_pool(%a: !i) -> !o {
  %z = arith.constant dense<0xFF800000> : !o
  %w = tensor.empty() : tensor<3x3xf32>
  %0 = linalg.pooling_nhwc_max
      {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%a, %w : !i, tensor<3x3xf32>) outs(%z : !o) -> !o
  return %0 : !o
}
