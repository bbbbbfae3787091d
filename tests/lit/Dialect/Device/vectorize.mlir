// RUN: hilt-opt %s --split-input-file --verify-diagnostics \
// RUN:   --device-vectorize='width=4 temporary-elements=32' --canonicalize | FileCheck %s

!grid = memref<6x16xf32, #device.scratchpad>

// CHECK-LABEL: func.func @one_op_is_one_descriptor_over_merged_loops(
// CHECK-NOT:     memref.alloc
// CHECK:         device.vector add f32 ({{.*}}) into {{.*}} width 4 {{.*}} -> memref<96xf32
// CHECK-NOT:     device.vector
func.func @one_op_is_one_descriptor_over_merged_loops(%a: !grid, %b: !grid) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.add ins(%a, %b : !grid, !grid) outs(%b : !grid)
  }
  return
}

// CHECK-LABEL: func.func @ops_outside_launches_stay(
// CHECK:         linalg.add
func.func @ops_outside_launches_stay(%a: !grid) {
  linalg.add ins(%a, %a : !grid, !grid) outs(%a : !grid)
  return
}

#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// CHECK-LABEL: func.func @a_chain_reuses_one_temporary_piece_by_piece(
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<128xi8, #device.scratchpad>
// CHECK-NOT:     memref.alloc
// CHECK:         %[[SQUARE:.+]] = arith.mulf
// CHECK:         scf.for
// CHECK:           memref.reinterpret_cast {{.*}} sizes: [2, 16], strides: [0, 1]
// CHECK:           device.vector sub f32
// CHECK:           device.vector sqrt f32
// CHECK:           device.vector mul f32 (%{{.+}}, %[[SQUARE]])
// CHECK-NOT:       device.vector
func.func @a_chain_reuses_one_temporary_piece_by_piece(
    %a: !grid, %bias: memref<16xf32, #device.scratchpad>, %w: f32) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
        ins(%bias : memref<16xf32, #device.scratchpad>) outs(%a : !grid) {
    ^bb0(%b: f32, %old: f32):
      %square = arith.mulf %w, %w : f32
      %0 = arith.subf %old, %b : f32
      %1 = math.sqrt %0 : f32
      %2 = arith.mulf %1, %square : f32
      linalg.yield %2 : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @an_index_is_a_ramp_and_a_predicate_a_relation(
// CHECK:         %[[RAMP:.+]] = device.ramp
// CHECK:         device.vector from_int f32 (%[[RAMP]])
// CHECK:         device.vector compare f32 is <less|equal|unordered>
// CHECK:         device.vector select f32
func.func @an_index_is_a_ramp_and_a_predicate_a_relation(%a: !grid) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]}
        outs(%a : !grid) {
    ^bb0(%old: f32):
      %j = linalg.index 1 : index
      %n = arith.index_cast %j : index to i32
      %f = arith.sitofp %n : i32 to f32
      %below = arith.cmpf ule, %old, %f : f32
      %new = arith.select %below, %f, %old : f32
      linalg.yield %new : f32
    }
  }
  return
}

// CHECK-LABEL: func.func @a_free_cast_still_decides_how_its_users_extend(
// CHECK:         %[[C24:.+]] = arith.constant 24 : i32
// CHECK:         device.vector compare f32
// CHECK:         device.vector shift_left i32 (%{{.+}}, %[[C24]])
func.func @a_free_cast_still_decides_how_its_users_extend(%a: !grid) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]}
        outs(%a : !grid) {
    ^bb0(%old: f32):
      %number = arith.cmpf ord, %old, %old : f32
      %byte = arith.extui %number : i1 to i8
      %word = arith.extsi %byte : i8 to i32
      %new = arith.sitofp %word : i32 to f32
      linalg.yield %new : f32
    }
  }
  return
}

// -----

func.func @a_side_effect(%a: memref<8xf32, #device.scratchpad>, %log: memref<f32>, %v: f32) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @below {{needs 'memref.store', which the vector unit lacks}}
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%a : memref<8xf32, #device.scratchpad>) {
    ^bb0(%old: f32):
      memref.store %v, %log[] : memref<f32>
      linalg.yield %old : f32
    }
  }
  return
}

// -----

func.func @an_operand_in_global_memory(%a: memref<8xf32>) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @below {{cannot give the vector unit an operand of type 'memref<8xf32>'}}
    linalg.copy ins(%a : memref<8xf32>) outs(%a : memref<8xf32>)
  }
  return
}

// -----

!row = memref<8xf32, #device.scratchpad>

func.func @a_window(%a: !row, %b: memref<4xf32, #device.scratchpad>) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @below {{but the vector unit needs projected permutations}}
    linalg.conv_1d ins(%a, %b : !row, memref<4xf32, #device.scratchpad>)
        outs(%b : memref<4xf32, #device.scratchpad>)
  }
  return
}

// -----

func.func @no_output(%a: memref<8xf32, #device.scratchpad>) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @below {{has no output for the vector unit to write}}
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%a : memref<8xf32, #device.scratchpad>) {
    ^bb0(%v: f32):
      linalg.yield
    }
  }
  return
}
