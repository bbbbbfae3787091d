// A 3x3 convolution of floats.

!i = tensor<1x34x34x16xf32>
!w = tensor<3x3x16x16xf32>
!o = tensor<1x32x32x16xf32>
func.func @conv(%a: !i, %w: !w) -> !o {
  %z = arith.constant dense<0.0> : !o
  %0 = linalg.conv_2d_nhwc_hwcf ins(%a, %w : !i, !w) outs(%z : !o) -> !o
  return %0 : !o
}
