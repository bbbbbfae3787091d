// Every named op with zero points reaches the crossbars, also at a size known only at run time.
// RUN: hilt run %s --set sw.pack_groups=1 2>&1 | FileCheck %s
// CHECK: pass
// 2*3*5*4 + 4*4*2*3*3*3 + 4*4*2*3*3*3 + 2*2*3*3*3 + 4*4*3*2*3*3 + 3*5*4
// CHECK: crossbar_macs 2880

func.func @named(%a: tensor<2x3x5xi8>, %b: tensor<2x5x4xi8>, %x: tensor<1x6x6x3xi8>, %planes: tensor<1x3x6x6xi8>,
                 %w: tensor<2x3x3x3xi8>, %taps: tensor<3x3x3xi8>, %pairs: tensor<3x3x3x2xi8>, %za: i32, %zb: i32,
                 %p: memref<3x5xi8>, %q: memref<5x4xi8>, %out: memref<3x4xi32>)
    -> (tensor<2x3x4xi32>, tensor<1x4x4x2xi32>, tensor<1x2x4x4xi32>, tensor<1x2x2x3xi32>, tensor<1x4x4x3x2xi32>) {
  %z0 = arith.constant dense<0> : tensor<2x3x4xi32>
  %r0 = linalg.quantized_batch_matmul ins(%a, %b, %za, %zb : tensor<2x3x5xi8>, tensor<2x5x4xi8>, i32, i32)
      outs(%z0 : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  %z1 = arith.constant dense<9> : tensor<1x4x4x2xi32>
  %r1 = linalg.conv_2d_nhwc_fhwc_q ins(%x, %w, %za, %zb : tensor<1x6x6x3xi8>, tensor<2x3x3x3xi8>, i32, i32)
      outs(%z1 : tensor<1x4x4x2xi32>) -> tensor<1x4x4x2xi32>
  %z2 = arith.constant dense<0> : tensor<1x2x4x4xi32>
  %r2 = linalg.conv_2d_nchw_fchw_q ins(%planes, %w, %za, %zb : tensor<1x3x6x6xi8>, tensor<2x3x3x3xi8>, i32, i32)
      outs(%z2 : tensor<1x2x4x4xi32>) -> tensor<1x2x4x4xi32>
  %z3 = arith.constant dense<0> : tensor<1x2x2x3xi32>
  %r3 = linalg.depthwise_conv_2d_nhwc_hwc_q {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%x, %taps, %za, %zb : tensor<1x6x6x3xi8>, tensor<3x3x3xi8>, i32, i32) outs(%z3 : tensor<1x2x2x3xi32>) -> tensor<1x2x2x3xi32>
  %z4 = arith.constant dense<0> : tensor<1x4x4x3x2xi32>
  %r4 = linalg.depthwise_conv_2d_nhwc_hwcm_q ins(%x, %pairs, %za, %zb : tensor<1x6x6x3xi8>, tensor<3x3x3x2xi8>, i32, i32)
      outs(%z4 : tensor<1x4x4x3x2xi32>) -> tensor<1x4x4x3x2xi32>

  %c5 = arith.constant 5 : index
  %seed = arith.index_cast %za : i32 to index
  %depth = arith.minui %seed, %c5 : index
  %k = arith.maxui %depth, %c5 : index
  %lhs = memref.subview %p[0, 0] [3, %k] [1, 1] : memref<3x5xi8> to memref<3x?xi8, strided<[5, 1]>>
  %rhs = memref.subview %q[0, 0] [%k, 4] [1, 1] : memref<5x4xi8> to memref<?x4xi8, strided<[4, 1]>>
  linalg.quantized_matmul ins(%lhs, %rhs, %za, %zb : memref<3x?xi8, strided<[5, 1]>>, memref<?x4xi8, strided<[4, 1]>>, i32, i32)
      outs(%out : memref<3x4xi32>)
  return %r0, %r1, %r2, %r3, %r4 : tensor<2x3x4xi32>, tensor<1x4x4x2xi32>, tensor<1x2x4x4xi32>, tensor<1x2x2x3xi32>, tensor<1x4x4x3x2xi32>
}
