// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=8

// Vector ops run on a core that has no SIMD.
func.func @vectors(%a: tensor<5x7xf32>, %b: memref<8x3xf32>, %n: memref<8xi32>)
    -> (tensor<5x7xf32>, f32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %start = arith.constant dense<0.0> : vector<4x3xf32>
  %x = vector.transfer_read %a[%c3, %c1], %zero : tensor<5x7xf32>, vector<4x8xf32>
  %y = vector.transfer_read %b[%c0, %c0], %zero : memref<8x3xf32>, vector<8x3xf32>
  %product = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      %x, %y, %start : vector<4x8xf32>, vector<8x3xf32> into vector<4x3xf32>
  %turned = vector.transpose %product, [1, 0] : vector<4x3xf32> to vector<3x4xf32>
  %smooth = math.erf %turned : vector<3x4xf32>
  %mask = vector.create_mask %c3, %c3 : vector<3x4xi1>
  %written = vector.mask %mask {
    vector.transfer_write %smooth, %a[%c1, %c1] : vector<3x4xf32>, tensor<5x7xf32>
  } : vector<3x4xi1> -> tensor<5x7xf32>
  %largest = vector.multi_reduction <maximumf>, %x, %zero [0, 1] : vector<4x8xf32> to f32

  %all = arith.constant dense<true> : vector<4xi1>
  %where = arith.constant dense<[7, 0, 3, 3]> : vector<4xindex>
  %none = arith.constant dense<0> : vector<4xi32>
  %picked = vector.gather %n[%c0][%where], %all, %none
      : memref<8xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %steps = vector.step : vector<4xindex>
  %ramp = arith.index_cast %steps : vector<4xindex> to vector<4xi32>
  %shifted = arith.addi %picked, %ramp : vector<4xi32>
  vector.store %shifted, %n[%c1] : memref<8xi32>, vector<4xi32>
  %sum = vector.reduction <add>, %shifted : vector<4xi32> into i32
  return %written, %largest, %sum : tensor<5x7xf32>, f32, i32
}
