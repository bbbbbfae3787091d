// RUN: hilt-opt %s --convert-linalg-to-device --report-core-ops --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=device.launch
// RUN: not hilt-opt %s --convert-linalg-to-device=vector-width=0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-LANES

// NO-LANES: error: the option 'vector-width' must be at least 1

!row = memref<8xf32>
#i = affine_map<(i) -> (i)>

// CHECK-LABEL: func.func @eight_points_repay_a_launch(
// CHECK:         device.launch
func.func @eight_points_repay_a_launch(%a: !row, %b: memref<7xf32>, %c: memref<0x?xf32>) {
  linalg.exp ins(%a : !row) outs(%a : !row)
  // expected-remark @below {{it is too small to repay a launch}}
  linalg.exp ins(%b : memref<7xf32>) outs(%b : memref<7xf32>)
  // expected-remark @below {{it is too small to repay a launch}}
  linalg.exp ins(%c : memref<0x?xf32>) outs(%c : memref<0x?xf32>)
  return
}

func.func @an_input_shifted_against_the_result(%a: memref<9xf32>) {
  %early = memref.subview %a[0] [8] [1] : memref<9xf32> to memref<8xf32, strided<[1]>>
  %late = memref.subview %a[1] [8] [1] : memref<9xf32> to memref<8xf32, strided<[1], offset: 1>>
  // expected-remark @below {{its result may overlap another operand}}
  linalg.exp ins(%early : memref<8xf32, strided<[1]>>)
             outs(%late : memref<8xf32, strided<[1], offset: 1>>)
  return
}

func.func @a_body_that_stores(%a: !row, %last: memref<f32>) {
  // expected-remark @below {{its body has 'memref.store', which does more than compute scalars}}
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%a : !row) {
  ^bb0(%x: f32):
    memref.store %x, %last[] : memref<f32>
    linalg.yield %x : f32
  }
  return
}

func.func @odd_elements(%a: memref<8xi24>) {
  // expected-remark @below {{its elements are not numbers of 1, 8, 16, 32 or 64 bits}}
  linalg.add ins(%a, %a : memref<8xi24>, memref<8xi24>) outs(%a : memref<8xi24>)
  return
}

func.func @an_index_that_is_not_linear(%a: !row, %b: !row) {
  // expected-remark @below {{its addresses do not advance by fixed strides}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, #i],
                  iterator_types = ["parallel"]} ins(%a : !row) outs(%b : !row) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

#ij = affine_map<(i, j) -> (i, j)>

func.func @results_that_tiles_would_share(%a: memref<4x5xf32>, %b: !row, %rows: memref<4xf32>,
                                          %columns: memref<5xf32>) {
  // expected-remark @below {{it scatters its results over windows}}
  linalg.generic {indexing_maps = [#ij, affine_map<(i, j) -> (i + j)>],
                  iterator_types = ["reduction", "reduction"]}
      ins(%a : memref<4x5xf32>) outs(%b : !row) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  // expected-remark @below {{its results are reduced over different loops}}
  linalg.generic {indexing_maps = [#ij, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>],
                  iterator_types = ["reduction", "reduction"]}
      ins(%a : memref<4x5xf32>) outs(%rows, %columns : memref<4xf32>, memref<5xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    linalg.yield %x, %x : f32, f32
  }
  return
}

func.func @no_results(%a: !row) {
  // expected-remark @below {{it has no results}}
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} ins(%a : !row) {
  ^bb0(%x: f32):
    linalg.yield
  }
  return
}

func.func @a_division_that_no_op_can_do(%out: memref<8xindex>) {
  // expected-remark @below {{an affine map in its body divides by a number that is not positive}}
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%out : memref<8xindex>) {
  ^bb0(%unused: index):
    %i = linalg.index 0 : index
    %half = affine.apply affine_map<(i) -> (i floordiv -2)>(%i)
    linalg.yield %half : index
  }
  return
}
