// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=8

// Results may be empty, views, arguments, constants, or sized at run time.
func.func @shapes(%x: tensor<6x5xf32>, %nothing: tensor<0x3xf32>, %m: memref<4x4xi32>, %seed: i32)
    -> (tensor<?xf32>, tensor<0x3xf32>, tensor<3xf32>, tensor<6x5xf32>, tensor<2xi8>,
        memref<2x2xi32, strided<[4, 2], offset: 5>>, tensor<?x5xf32>) {
  %c3 = arith.constant 3 : i32
  %low = arith.andi %seed, %c3 : i32
  %count = arith.index_cast %low : i32 to index
  %column = tensor.generate %count {
  ^bb0(%i: index):
    %element = tensor.extract %x[%i, %i] : tensor<6x5xf32>
    tensor.yield %element : f32
  } : tensor<?xf32>
  %twice = arith.addf %nothing, %nothing : tensor<0x3xf32>
  %ones = arith.constant dense<1.0> : tensor<3xf32>
  %sums = linalg.reduce { arith.addf } ins(%nothing : tensor<0x3xf32>) outs(%ones : tensor<3xf32>)
      dimensions = [0]
  %table = arith.constant dense<[-3, 4]> : tensor<2xi8>
  %view = memref.subview %m[1, 1] [2, 2] [1, 2]
      : memref<4x4xi32> to memref<2x2xi32, strided<[4, 2], offset: 5>>
  %rows = tensor.extract_slice %x[%count, 0] [%count, 5] [1, 1] : tensor<6x5xf32> to tensor<?x5xf32>
  return %column, %twice, %sums, %x, %table, %view, %rows
      : tensor<?xf32>, tensor<0x3xf32>, tensor<3xf32>, tensor<6x5xf32>, tensor<2xi8>,
        memref<2x2xi32, strided<[4, 2], offset: 5>>, tensor<?x5xf32>
}
