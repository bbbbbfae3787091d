// RUN: hilt-opt %s --prepare-tensors --report-work --split-input-file --verify-diagnostics -o /dev/null

// 8 * 4 * 16 multiply-adds. Reads (128 + 64 + 32) * 4 bytes, and writes 32 * 4.
// expected-remark @+1 {{operations 512, crossbar 0, read 896, written 128}}
func.func @matmul(%a: tensor<8x16xf32>, %b: tensor<16x4xf32>, %c: tensor<8x4xf32>) -> tensor<8x4xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<8x16xf32>, tensor<16x4xf32>) outs(%c : tensor<8x4xf32>) -> tensor<8x4xf32>
  return %r : tensor<8x4xf32>
}

// -----

// Only 2 rows of the result are wanted, and the accumulator starts from a constant.
// expected-remark @+1 {{operations 0, crossbar 128, read 96, written 32}}
func.func @int8_matmul_sliced(%a: tensor<8x16xi8>, %b: tensor<16x4xi8>, %unused: tensor<99xf32>) -> tensor<2x4xi32> {
  %zero = arith.constant dense<0> : tensor<8x4xi32>
  %r = linalg.matmul ins(%a, %b : tensor<8x16xi8>, tensor<16x4xi8>) outs(%zero : tensor<8x4xi32>) -> tensor<8x4xi32>
  %rows = tensor.extract_slice %r[3, 0] [2, 4] [1, 1] : tensor<8x4xi32> to tensor<2x4xi32>
  return %rows : tensor<2x4xi32>
}

// -----

// The product fuses into the sum, intermediates need not reach memory, and %dead is dead.
// expected-remark @+1 {{operations 200, crossbar 0, read 800, written 400}}
func.func @chain(%x: tensor<100xf32>, %y: tensor<100xf32>, %z: tensor<100xf32>) -> tensor<100xf32> {
  %p = linalg.mul ins(%x, %y : tensor<100xf32>, tensor<100xf32>) outs(%z : tensor<100xf32>) -> tensor<100xf32>
  %s = linalg.add ins(%p, %x : tensor<100xf32>, tensor<100xf32>) outs(%z : tensor<100xf32>) -> tensor<100xf32>
  %dead = linalg.exp ins(%z : tensor<100xf32>) outs(%z : tensor<100xf32>) -> tensor<100xf32>
  %m = linalg.max ins(%s, %y : tensor<100xf32>, tensor<100xf32>) outs(%z : tensor<100xf32>) -> tensor<100xf32>
  return %m : tensor<100xf32>
}

// -----

// One exp serves both results.
// expected-remark @+1 {{operations 10, crossbar 0, read 40, written 80}}
func.func @common(%x: tensor<10xf32>) -> (tensor<10xf32>, tensor<10xf32>) {
  %a = linalg.exp ins(%x : tensor<10xf32>) outs(%x : tensor<10xf32>) -> tensor<10xf32>
  %b = linalg.map ins(%x : tensor<10xf32>) outs(%x : tensor<10xf32>) (%v: f32, %old: f32) {
    %e = math.exp %v : f32
    %n = arith.negf %e : f32
    linalg.yield %n : f32
  }
  return %a, %b : tensor<10xf32>, tensor<10xf32>
}

// -----

// Constants fold, and an argument that is returned is in place already.
// expected-remark @+1 {{operations 0, crossbar 0, read 0, written 0}}
func.func @nothing_to_do(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %c = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %e = linalg.exp ins(%c : tensor<3xf32>) outs(%x : tensor<3xf32>) -> tensor<3xf32>
  return %e, %x : tensor<3xf32>, tensor<3xf32>
}

// -----

// The square root varies only along the rows: 5 of them, and 5 * 7 sums.
// expected-remark @+1 {{operations 40, crossbar 0, read 160, written 140}}
func.func @broadcast(%x: tensor<5x7xf32>, %b: tensor<5xf32>) -> tensor<5x7xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%b : tensor<5xf32>) outs(%x : tensor<5x7xf32>) {
  ^bb0(%bias: f32, %v: f32):
    %root = math.sqrt %bias : f32
    %sum = arith.addf %v, %root : f32
    linalg.yield %sum : f32
  } -> tensor<5x7xf32>
  return %r : tensor<5x7xf32>
}

// -----

// 4 outputs of 3 taps at a stride of 2 reach 9 elements, of which one is padding.
// expected-remark @+1 {{operations 12, crossbar 0, read 44, written 16}}
func.func @padded_convolution(%x: tensor<1x20x1xf32>, %w: tensor<3x1x1xf32>) -> tensor<1x4x1xf32> {
  %zero = arith.constant 0.0 : f32
  %start = arith.constant dense<0.0> : tensor<1x4x1xf32>
  %padded = tensor.pad %x low[0, 1, 0] high[0, 0, 0] {
  ^bb0(%n: index, %i: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x20x1xf32> to tensor<1x21x1xf32>
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
      ins(%padded, %w : tensor<1x21x1xf32>, tensor<3x1x1xf32>) outs(%start : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %r : tensor<1x4x1xf32>
}

// -----

// The fill overwrites 6 of the 10 results.
// expected-remark @+1 {{operations 4, crossbar 0, read 16, written 40}}
func.func @overwritten(%x: memref<10xf32>, %y: memref<10xf32>, %value: f32) {
  linalg.exp ins(%x : memref<10xf32>) outs(%y : memref<10xf32>)
  %tail = memref.subview %y[4] [6] [1] : memref<10xf32> to memref<6xf32, strided<[1], offset: 4>>
  linalg.fill ins(%value : f32) outs(%tail : memref<6xf32, strided<[1], offset: 4>>)
  return
}

// -----

// The exp can be hoisted out of the 1000 steps; the sum cannot.
// expected-remark @+1 {{operations 10010, crossbar 0, read 80, written 40}}
func.func @invariant(%x: tensor<10xf32>, %y: tensor<10xf32>) -> tensor<10xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 1000 : index
  %r = scf.for %i = %c0 to %steps step %c1 iter_args(%sum = %y) -> tensor<10xf32> {
    %e = linalg.exp ins(%x : tensor<10xf32>) outs(%sum : tensor<10xf32>) -> tensor<10xf32>
    %next = linalg.add ins(%sum, %e : tensor<10xf32>, tensor<10xf32>) outs(%sum : tensor<10xf32>) -> tensor<10xf32>
    scf.yield %next : tensor<10xf32>
  }
  return %r : tensor<10xf32>
}

// -----

// The loop may not run at all, or may overwrite the exp.
// expected-remark @+1 {{operations 0, crossbar 0, read 0, written 0}}
func.func @unknown_trip_count(%x: memref<10xf32>, %y: memref<10xf32>, %steps: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  linalg.exp ins(%x : memref<10xf32>) outs(%y : memref<10xf32>)
  scf.for %i = %c0 to %steps step %c1 {
    linalg.sqrt ins(%x : memref<10xf32>) outs(%y : memref<10xf32>)
  }
  return
}

// -----

// Both arguments must be moved into the result.
// expected-remark @+1 {{operations 0, crossbar 0, read 32, written 32}}
func.func @concat(%x: tensor<3xf32>, %y: tensor<5xf32>) -> tensor<8xf32> {
  %r = tensor.concat dim(0) %x, %y : (tensor<3xf32>, tensor<5xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

// The strided write is not followed, and hides the 3 elements that it spans.
// expected-remark @+1 {{operations 0, crossbar 0, read 28, written 28}}
func.func @strided_write(%x: memref<10xf32>, %y: memref<10xf32>, %value: f32) {
  memref.copy %x, %y : memref<10xf32> to memref<10xf32>
  %even = memref.subview %y[0] [2] [2] : memref<10xf32> to memref<2xf32, strided<[2]>>
  linalg.fill ins(%value : f32) outs(%even : memref<2xf32, strided<[2]>>)
  return
}

// -----

// Zero points of any width leave 8 * 4 * 16 products to the crossbars.
// expected-remark @+1 {{operations 0, crossbar 512, read 192, written 128}}
func.func @zero_points(%a: tensor<8x16xi8>, %b: tensor<16x4xi8>, %zb: tensor<4xi32>) -> tensor<8x4xi32> {
  %zero = arith.constant dense<0> : tensor<8x4xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                                        affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b, %zb : tensor<8x16xi8>, tensor<16x4xi8>, tensor<4xi32>) outs(%zero : tensor<8x4xi32>) {
  ^bb0(%x: i8, %w: i8, %z: i32, %sum: i32):
    %wide_x = arith.extsi %x : i8 to i32
    %wide_w = arith.extsi %w : i8 to i32
    %shifted = arith.subi %wide_w, %z : i32
    %p = arith.muli %wide_x, %shifted : i32
    %s = arith.addi %sum, %p : i32
    linalg.yield %s : i32
  } -> tensor<8x4xi32>
  return %r : tensor<8x4xi32>
}

// -----

// 32 * 32 weights are read once, though two products use them and another op computes them. The
// splat is free, and leaves one sum of 32 terms.
// expected-remark @+1 {{operations 2079, crossbar 0, read 4352, written 128}}
func.func @weights(%x: tensor<32xf32>, %y: tensor<32xf32>) -> tensor<32xf32> {
  %stored = arith.constant dense_resource<__elided__> : tensor<32x32xf32>
  %splat = arith.constant dense<2.0> : tensor<32x32xf32>
  %w = linalg.exp ins(%stored : tensor<32x32xf32>) outs(%splat : tensor<32x32xf32>) -> tensor<32x32xf32>
  %a = linalg.matvec ins(%w, %x : tensor<32x32xf32>, tensor<32xf32>) outs(%y : tensor<32xf32>) -> tensor<32xf32>
  %b = linalg.matvec ins(%w, %a : tensor<32x32xf32>, tensor<32xf32>) outs(%y : tensor<32xf32>) -> tensor<32xf32>
  %c = linalg.matvec ins(%splat, %b : tensor<32x32xf32>, tensor<32xf32>) outs(%y : tensor<32xf32>) -> tensor<32xf32>
  return %c : tensor<32xf32>
}

// -----

// The rounding and the limit join the conversion, but the exp is an operation.
// expected-remark @+1 {{operations 4096, crossbar 0, read 16384, written 4096}}
func.func @saturating_conversion(%x: tensor<4096xf32>) -> tensor<4096xi8> {
  %e = linalg.exp ins(%x : tensor<4096xf32>) outs(%x : tensor<4096xf32>) -> tensor<4096xf32>
  %whole = linalg.floor ins(%e : tensor<4096xf32>) outs(%x : tensor<4096xf32>) -> tensor<4096xf32>
  %empty = tensor.empty() : tensor<4096xi8>
  %r = linalg.map ins(%whole : tensor<4096xf32>) outs(%empty : tensor<4096xi8>) (%v: f32, %old: i8) {
    %greatest = arith.constant 127.0 : f32
    %limited = arith.minimumf %v, %greatest : f32
    %byte = arith.fptosi %limited : f32 to i8
    linalg.yield %byte : i8
  }
  return %r : tensor<4096xi8>
}
