// RUN: hilt-opt %s --convert-linalg-to-device='tile-points=64 double-buffer=false' \
// RUN:   --canonicalize --cse | FileCheck %s

!row = memref<64xf32>
#i = affine_map<(i) -> (i)>

// CHECK-LABEL: func.func @loops_that_continue_one_another_are_one(
// CHECK:         device.launch 1 by 1
// CHECK:           device.copy {{.*}} channel 0 : memref<60xf32
// CHECK-NEXT:      device.fence
// CHECK:           linalg.generic {{.*}}iterator_types = ["parallel"]
// CHECK:             math.exp
// CHECK:           device.fence
// CHECK:           device.copy {{.*}} channel 1 : memref<60xf32
func.func @loops_that_continue_one_another_are_one(%a: memref<3x4x5xf32>, %b: memref<3x4x5xf32>) {
  linalg.exp ins(%a : memref<3x4x5xf32>) outs(%b : memref<3x4x5xf32>)
  return
}

// CHECK-LABEL: func.func @an_operand_that_stays_is_loaded_once(
// CHECK:         scf.for %[[BOX:.+]] =
// CHECK:           device.copy {{.*}} channel 0
// CHECK:           %[[FIRST:.+]] = arith.cmpi eq, %[[BOX]], %c0
// CHECK-NEXT:      scf.if %[[FIRST]]
// CHECK:             device.copy {{.*}} channel 0
func.func @an_operand_that_stays_is_loaded_once(%a: memref<100x64xf32>, %bias: !row) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%bias : !row) outs(%a : memref<100x64xf32>) {
  ^bb0(%b: f32, %x: f32):
    %sum = arith.addf %x, %b : f32
    linalg.yield %sum : f32
  }
  return
}

// CHECK-LABEL: func.func @windows_share_their_elements_and_a_fill_is_folded_in(
// CHECK-NOT:     linalg.fill
// CHECK:         device.launch
// CHECK:           device.copy {{.*}} channel 0 : memref<18xf32
// CHECK-NOT:       channel 0 :
// CHECK:           linalg.fill {{.*}}#device.scratchpad
// CHECK:           ins(%{{.+}} : memref<16x3xf32, strided<[1, 1]
func.func @windows_share_their_elements_and_a_fill_is_folded_in(%a: memref<18xf32>,
    %window: memref<3xf32>, %least: f32, %tops: memref<16xf32>) {
  linalg.fill ins(%least : f32) outs(%tops : memref<16xf32>)
  linalg.generic {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (k)>,
                                   affine_map<(i, k) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%a, %window : memref<18xf32>, memref<3xf32>) outs(%tops : memref<16xf32>) {
  ^bb0(%x: f32, %unused: f32, %top: f32):
    %next = arith.maximumf %top, %x : f32
    linalg.yield %next : f32
  }
  return
}

// There may be no round in which to do the fill.
// CHECK-LABEL: func.func @a_fill_stays_before_a_reduction_that_may_be_empty(
// CHECK:         linalg.fill
// CHECK:         device.launch
func.func @a_fill_stays_before_a_reduction_that_may_be_empty(%a: memref<?xf32>, %zero: f32,
                                                             %sum: memref<f32>) {
  linalg.fill ins(%zero : f32) outs(%sum : memref<f32>)
  linalg.reduce { arith.addf } ins(%a : memref<?xf32>) outs(%sum : memref<f32>) dimensions = [0]
  return
}

// CHECK-LABEL: func.func @a_fill_stays_before_an_op_that_writes_a_diagonal(
// CHECK:         linalg.fill
// CHECK:         device.launch
func.func @a_fill_stays_before_an_op_that_writes_a_diagonal(%a: !row, %zero: f32,
                                                            %square: memref<64x64xf32>) {
  linalg.fill ins(%zero : f32) outs(%square : memref<64x64xf32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
                  iterator_types = ["parallel"]} ins(%a : !row) outs(%square : memref<64x64xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

!part = memref<?xf32, strided<[1]>>

// CHECK-LABEL: func.func @a_dynamic_size_that_is_the_constant_0_moves_nothing(
// CHECK-NOT:     device.copy
func.func @a_dynamic_size_that_is_the_constant_0_moves_nothing(%a: !row) {
  %c0 = arith.constant 0 : index
  %none = memref.subview %a[0] [%c0] [1] : !row to !part
  linalg.abs ins(%none : !part) outs(%none : !part)
  return
}

// CHECK-LABEL: func.func @a_branch_becomes_a_select_unless_it_loads(
// CHECK:         linalg.generic
// CHECK:           %[[DIVISOR:.+]] = arith.select
// CHECK-NEXT:      %[[QUOTIENT:.+]] = arith.divsi %{{.+}}, %[[DIVISOR]]
// CHECK-NEXT:      arith.select %{{.+}}, %[[QUOTIENT]]
// CHECK:           scf.if
// CHECK-NEXT:        memref.load
func.func @a_branch_becomes_a_select_unless_it_loads(%takes: memref<64xi1>, %a: memref<64xi32>,
                                                     %n: i32, %cell: memref<i32>) {
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%takes : memref<64xi1>) outs(%a : memref<64xi32>) {
  ^bb0(%take: i1, %x: i32):
    %first = scf.if %take -> i32 {
      %quotient = arith.divsi %n, %x : i32
      scf.yield %quotient : i32
    } else {
      scf.yield %x : i32
    }
    %odd = arith.trunci %first : i32 to i1
    %second = scf.if %odd -> i32 {
      %loaded = memref.load %cell[] : memref<i32>
      scf.yield %loaded : i32
    } else {
      scf.yield %n : i32
    }
    linalg.yield %second : i32
  }
  return
}

// CHECK-LABEL: func.func @an_index_counts_from_the_corner_of_its_box(
// CHECK:         scf.for %[[BOX:.+]] =
// CHECK:           %[[CORNER:.+]] = arith.muli %[[BOX]], %c64
// CHECK:           %[[WITHIN:.+]] = linalg.index 0
// CHECK:           arith.addi %[[WITHIN]], %[[CORNER]]
func.func @an_index_counts_from_the_corner_of_its_box(%a: memref<256xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<256xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// CHECK-LABEL: func.func @a_gather_fetches_whole_rows(
// CHECK-SAME:    %[[TABLE:[^:]+]]: memref<100x64xf32>, %[[ROWS:[^:]+]]:
// CHECK:         scf.for %[[BOX:.+]] =
// CHECK:           %[[ROW:.+]] = memref.load %[[ROWS]][%[[BOX]]]
// CHECK:           cf.assert
// CHECK:           %[[START:.+]] = arith.muli %[[ROW]], %c64
// CHECK:           memref.reinterpret_cast %[[TABLE]] to offset: [%[[START]]], sizes: [64]
func.func @a_gather_fetches_whole_rows(%table: memref<100x64xf32>, %rows: memref<5xindex>,
                                       %out: memref<5x64xf32>) {
  %limit = arith.constant 100 : index
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%rows : memref<5xindex>) outs(%out : memref<5x64xf32>) {
  ^bb0(%row: index, %old: f32):
    %exists = arith.cmpi ult, %row, %limit : index
    cf.assert %exists, "no such row"
    %j = linalg.index 1 : index
    %x = memref.load %table[%row, %j] : memref<100x64xf32>
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: func.func @plain_moves_are_left_to_their_own_pass(
// CHECK-NOT:     device.launch
func.func @plain_moves_are_left_to_their_own_pass(%a: !row, %b: !row) {
  linalg.copy ins(%a : !row) outs(%b : !row)
  return
}
