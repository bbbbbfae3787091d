// The core widens %a and then %b into one word of the scratchpad, and in between only the vector
// unit reads that word. LLVM must not take the first store for dead.
// RUN: hilt run %s --set hw.mesh=1x1 2>&1 | FileCheck %s
// CHECK: pass

#each = affine_map<(i) -> (i)>
#same = affine_map<(i) -> ()>
!row = tensor<9xi16>
!one = tensor<i16>

func.func @scale_twice(%x: !row, %a: !one, %b: !one) -> !row {
  %room = tensor.empty() : !row
  %y = linalg.generic {indexing_maps = [#each, #same, #same, #each], iterator_types = ["parallel"]}
      ins(%x, %a, %b : !row, !one, !one) outs(%room : !row) {
  ^bb0(%element: i16, %first: i16, %second: i16, %old: i16):
    %once = arith.muli %element, %first : i16
    %twice = arith.muli %once, %second : i16
    linalg.yield %twice : i16
  } -> !row
  return %y : !row
}
