func.func @depthwise(%x: tensor<1x14x14x16xi8>, %w: tensor<3x3x16xi8>) -> tensor<1x12x12x16xi32> {
  %zero = arith.constant dense<0> : tensor<1x12x12x16xi32>
  %y = linalg.depthwise_conv_2d_nhwc_hwc ins(%x, %w : tensor<1x14x14x16xi8>, tensor<3x3x16xi8>)
      outs(%zero : tensor<1x12x12x16xi32>) -> tensor<1x12x12x16xi32>
  return %y : tensor<1x12x12x16xi32>
}
