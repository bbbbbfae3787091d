// RUN: hilt-opt %s --verify-diagnostics --device-vectorize=width=4 --canonicalize | FileCheck %s

!windows = memref<20x3x24xi8, strided<[8, 200, 1]>, #device.scratchpad>
!patches = memref<20x3x24xi8, #device.scratchpad>

// CHECK-LABEL: func.func @rows_go_by_the_largest_word(
// CHECK:         device.move {{.*}} word 8 width 4 : memref<20x3x24xi8
// CHECK-NOT:     device.move
func.func @rows_go_by_the_largest_word(%a: !windows, %b: !patches) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.copy ins(%a : !windows) outs(%b : !patches)
  }
  return
}

!odd = memref<20x27xi8, strided<[3, 1]>, #device.scratchpad>
!dense = memref<20x27xi8, #device.scratchpad>

// CHECK-LABEL: func.func @an_odd_row_ends_in_a_word_that_overlaps(
// CHECK:         device.move {{.*}} word 8 width 4 : memref<20x24xi8
// CHECK:         device.move {{.*}} word 8 width 4 : memref<20x8xi8, strided<[3, 1], offset: 19>
func.func @an_odd_row_ends_in_a_word_that_overlaps(%a: !odd, %b: !dense) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.copy ins(%a : !odd) outs(%b : !dense)
  }
  return
}

!cube = memref<4x4x4xi64, #device.scratchpad>

// CHECK-LABEL: func.func @a_row_of_one_word_takes_no_loop(
// CHECK-NOT:     scf.for
// CHECK:         device.move {{.*}} word 8 width 4 : memref<4x4x4x1xi64
func.func @a_row_of_one_word_takes_no_loop(%a: !cube, %b: !cube) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.transpose ins(%a : !cube) outs(%b : !cube) permutation = [2, 1, 0]
  }
  return
}

!halves = memref<8xi16, #device.scratchpad>
!apart = memref<8xi16, strided<[2]>, #device.scratchpad>

// CHECK-LABEL: func.func @a_fill_repeats_its_value_if_a_word_holds_it(
// CHECK:         %[[PATTERN:.+]] = arith.constant 281479271743489 : i64
// CHECK:         device.move %[[PATTERN]] to {{.*}} word 8
// CHECK:         scf.for
// CHECK:           memref.store
func.func @a_fill_repeats_its_value_if_a_word_holds_it(%a: !halves, %b: !apart) {
  %one = arith.constant 1 : i16
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.fill ins(%one : i16) outs(%a : !halves)
    // expected-remark @below {{a move of 'i16' runs on the control core}}
    linalg.fill ins(%one : i16) outs(%b : !apart)
  }
  return
}

!indices = memref<8xindex, #device.scratchpad>
!row = memref<8xf32, #device.scratchpad>

// CHECK-LABEL: func.func @only_a_table_in_the_scratchpad_is_gathered(
// CHECK:         device.gather
// CHECK:         device.fence vector
// CHECK:         cf.assert
// CHECK:         memref.load {{.*}} : memref<8xf32>
func.func @only_a_table_in_the_scratchpad_is_gathered(
    %indices: !indices, %near: !row, %far: memref<8xf32>, %out: !row, %holds: i1) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.map ins(%indices : !indices) outs(%out : !row) (%i: index, %old: f32) {
      %a = memref.load %near[%i] : !row
      // expected-remark @below {{cf.assert runs on the control core: the vector unit checks nothing}}
      cf.assert %holds, "no"
      // expected-remark @below {{the vector unit cannot reach its table}}
      %b = memref.load %far[%i] : memref<8xf32>
      %sum = arith.addf %a, %b : f32
      linalg.yield %sum : f32
    }
  }
  return
}

!bytes = memref<8xi8, #device.scratchpad>
#i = affine_map<(i) -> (i)>

// CHECK-LABEL: func.func @indices_stay_words_although_an_output_has_them_as_bytes(
// CHECK:         device.gather {{.*}}[memref<8xi32,
func.func @indices_stay_words_although_an_output_has_them_as_bytes(%table: !row, %keys: !bytes,
                                                                   %out: !row, %mask: i8) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
        outs(%keys, %out : !bytes, !row) {
    ^bb0(%old: i8, %unused: f32):
      %key = arith.andi %old, %mask : i8
      %at = arith.index_castui %key : i8 to index
      %found = memref.load %table[%at] : !row
      linalg.yield %key, %found : i8, f32
    }
  }
  return
}

// CHECK-LABEL: func.func @the_remark_on_a_move_names_the_element_in_memory(
// CHECK:         memref.load {{.*}}xi16
func.func @the_remark_on_a_move_names_the_element_in_memory(%a: !halves, %out: !row) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-remark @below {{a move of 'i16' runs on the control core}}
    linalg.map ins(%a : !halves) outs(%out : !row) (%half: i16, %old: f32) {
      %word = arith.extui %half : i16 to i32
      %real = arith.sitofp %word : i32 to f32
      linalg.yield %real : f32
    }
  }
  return
}
