// RUN: hilt-opt %s --verify-diagnostics --device-vectorize=width=4 --canonicalize | FileCheck %s

!row = memref<8xf64, #device.scratchpad>
#all = affine_map<(i) -> (i)>
#map = {indexing_maps = [#all, #all], iterator_types = ["parallel"]}

// CHECK-LABEL: func.func @consecutive_core_ops_share_a_loop_between_steps_of_the_lanes(
// CHECK:         device.vector mul f64 ({{.*}}) into %[[SQUARE:[^ ]+]]
// CHECK:         device.fence vector
// CHECK-NEXT:    scf.for %[[I:[^ ]+]] =
// CHECK-NEXT:      %[[X:.+]] = memref.load %[[SQUARE]][%[[I]]]
// CHECK-NEXT:      %[[SINE:.+]] = math.sin %[[X]]
// CHECK-NEXT:      %[[POWER:.+]] = math.exp %[[SINE]]
// CHECK-NEXT:      memref.store %[[POWER]], %[[RESULT:.+]][%[[I]]]
// CHECK-NEXT:    }
// CHECK-NEXT:    device.vector add f64 (%[[RESULT]],
func.func @consecutive_core_ops_share_a_loop_between_steps_of_the_lanes(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f64, %old: f64):
      %0 = arith.mulf %x, %x : f64
      // expected-remark @below {{math.sin runs on the control core: the vector unit has no such op on 'f64'}}
      %1 = math.sin %0 : f64
      // expected-remark @below {{math.exp runs on the control core: the vector unit has no such op on 'f64'}}
      %2 = math.exp %1 : f64
      %3 = arith.addf %2, %x : f64
      linalg.yield %3 : f64
    }
  }
  return
}

// CHECK-LABEL: func.func @a_uniform_op_runs_once_without_a_remark(
// CHECK:         %[[SINE:.+]] = math.sin
// CHECK-NOT:     device.fence
// CHECK:         device.vector add f64 (%{{.+}}, %[[SINE]])
func.func @a_uniform_op_runs_once_without_a_remark(%a: !row, %b: !row, %w: f64) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f64, %old: f64):
      %0 = math.sin %w : f64
      %1 = arith.addf %x, %0 : f64
      linalg.yield %1 : f64
    }
  }
  return
}

// CHECK-LABEL: func.func @a_loop_whose_bound_varies_writes_the_output_itself(
// CHECK-NOT:     memref.alloc
// CHECK:         scf.for %[[I:[^ ]+]] =
// CHECK:           %[[POWER:.+]] = scf.for %{{.+}} to %[[I]]
// CHECK:           memref.store %[[POWER]]
// CHECK-NOT:     device.vector
func.func @a_loop_whose_bound_varies_writes_the_output_itself(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f64, %old: f64):
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %i = linalg.index 0 : index
      // expected-remark @below {{scf.for runs on the control core: the vector unit has no control flow}}
      %power = scf.for %k = %c0 to %i step %c1 iter_args(%p = %x) -> f64 {
        %next = arith.mulf %p, %x : f64
        scf.yield %next : f64
      }
      linalg.yield %power : f64
    }
  }
  return
}

// CHECK-LABEL: func.func @the_remark_on_a_named_op_has_its_place(
// CHECK:         math.exp
func.func @the_remark_on_a_named_op_has_its_place(%a: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    // expected-remark @below {{math.exp runs on the control core}}
    linalg.exp ins(%a : !row) outs(%a : !row)
  }
  return
}

// CHECK-LABEL: func.func @ops_from_one_place_share_a_remark(
// CHECK:         math.sin
// CHECK-NEXT:    math.exp
func.func @ops_from_one_place_share_a_remark(%a: !row, %b: !row) {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    linalg.generic #map ins(%a : !row) outs(%b : !row) {
    ^bb0(%x: f64, %old: f64):
      // expected-remark @unknown {{math.sin runs on the control core}}
      %0 = math.sin %x : f64 loc("node")
      %1 = math.exp %0 : f64 loc("node")
      linalg.yield %1 : f64
    }
  }
  return
}
