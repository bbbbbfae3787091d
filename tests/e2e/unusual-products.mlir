// A convolution with a flipped window, and sums of squares, have 36 * 7 * 5 * 6 + 40 * 6 products.

// RUN: hilt run %s --json --set hw.mesh=2x2 --set sw.pack_groups=1 | FileCheck %s
// CHECK: "crossbar_macs": 7800,

func.func @products(%x: tensor<40x6xi8>, %w: tensor<5x6x7xi8>, %c: tensor<36x7xi32>, %d: tensor<40xi32>)
    -> (tensor<36x7xi32>, tensor<40xi32>) {
  %window = tensor.empty() : tensor<5xi8>
  %convolved = linalg.generic {
      indexing_maps = [affine_map<(i, f, k, c) -> (i + k, c)>, affine_map<(i, f, k, c) -> (4 - k, c, f)>,
                       affine_map<(i, f, k, c) -> (k)>, affine_map<(i, f, k, c) -> (i, f)>],
      iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%x, %w, %window : tensor<40x6xi8>, tensor<5x6x7xi8>, tensor<5xi8>) outs(%c : tensor<36x7xi32>) {
  ^bb0(%input: i8, %weight: i8, %unused: i8, %sum: i32):
    %a = arith.extsi %input : i8 to i32
    %b = arith.extui %weight : i8 to i32
    %product = arith.muli %a, %b : i32
    %next = arith.addi %product, %sum : i32
    linalg.yield %next : i32
  } -> tensor<36x7xi32>
  %squares = linalg.reduce ins(%x : tensor<40x6xi8>) outs(%d : tensor<40xi32>) dimensions = [1]
    (%input: i8, %sum: i32) {
      %a = arith.extsi %input : i8 to i32
      %product = arith.muli %a, %a : i32
      %next = arith.addi %product, %sum : i32
      linalg.yield %next : i32
    }
  return %convolved, %squares : tensor<36x7xi32>, tensor<40xi32>
}
