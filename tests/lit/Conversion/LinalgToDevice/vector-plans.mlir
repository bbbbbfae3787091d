// DEFINE: %{convert} = hilt-opt %s --convert-linalg-to-device='columns=4 rows=4
// RUN: %{convert}' --canonicalize --cse | FileCheck %s --check-prefixes=CHECK,OVERLAPPED,SPLIT
// RUN: %{convert} double-buffer=false strict-fp=true' --canonicalize --cse \
// RUN:   | FileCheck %s --check-prefixes=CHECK,IN-TURN,ORDERED

!long = memref<1048576xf32>

// CHECK-LABEL: func.func @little_work_wakes_one_tile_and_needs_no_loop(
// CHECK:         device.launch 1 by 1
// CHECK-NOT:     scf.
func.func @little_work_wakes_one_tile_and_needs_no_loop(%a: memref<16xf32>) {
  linalg.abs ins(%a : memref<16xf32>) outs(%a : memref<16xf32>)
  return
}

// CHECK-LABEL: func.func @much_work_passes_through_all_tiles(
// CHECK:         device.launch 4 by 4
// CHECK:           scf.for
// CHECK:             device.copy {{.*}} channel 0
// IN-TURN:           device.fence
// IN-TURN:           math.exp
// IN-TURN:           device.fence
// OVERLAPPED-NOT:    device.fence
// CHECK:             device.copy {{.*}} channel 1
// OVERLAPPED-NOT:    device.fence
// OVERLAPPED:        math.exp
// OVERLAPPED:        device.fence
func.func @much_work_passes_through_all_tiles(%a: !long) {
  linalg.exp ins(%a : !long) outs(%a : !long)
  return
}

// CHECK-LABEL: func.func @a_long_sum_is_split_unless_its_order_is_fixed(
// SPLIT:         %[[IDENTITY:.+]] = arith.constant -0.0
// SPLIT:         memref.alloc() : memref<16xf32>
// SPLIT:         device.launch 4 by 4
// SPLIT:           linalg.fill ins(%[[IDENTITY]]
// SPLIT:         device.launch 1 by 1
// ORDERED-NOT:   device.launch 4
// ORDERED:       device.launch 1 by 1
// CHECK-NOT:     device.launch
func.func @a_long_sum_is_split_unless_its_order_is_fixed(%a: !long, %sum: memref<f32>) {
  linalg.reduce { arith.addf } ins(%a : !long) outs(%sum : memref<f32>) dimensions = [0]
  return
}

// CHECK-LABEL: func.func @a_short_sum_is_not_split(
// CHECK:         device.launch 1 by 1
// CHECK-NOT:     device.launch
func.func @a_short_sum_is_not_split(%a: memref<256xi32>, %sum: memref<i32>) {
  linalg.reduce { arith.addi } ins(%a : memref<256xi32>) outs(%sum : memref<i32>) dimensions = [0]
  return
}
