// RUN: hilt-opt %s \
// RUN:   --convert-contractions-to-device='crossbars=2 crossbar-rows=64 crossbar-columns=16' \
// RUN:   --canonicalize --cse | FileCheck %s

// Two crossbars cover the depth. Their products meet on the vector unit.
// CHECK-LABEL: func.func @one_round(
// CHECK-SAME:    %[[A:[^:]+]]: {{[^%]+}}%[[W:[^:]+]]: {{[^%]+}}%[[C:[^:]+]]:
// CHECK:       device.launch 1 by 1
// CHECK:         %[[WEIGHTS:.+]] = memref.alloc() : memref<2x64x16xi8, #device.scratchpad>
// CHECK:         scf.for %[[CROSSBAR:.+]] = %c0 to %c2
// CHECK:           %[[SLOT:.+]] = memref.subview %[[WEIGHTS]]
// CHECK:           %[[BLOCK:.+]] = memref.reinterpret_cast %[[W]] {{.+}} sizes: [64, 16]
// CHECK:           device.copy %[[BLOCK]] to %[[SLOT]] channel 0
// CHECK-NEXT:      device.fence channels [0]
// CHECK:           device.crossbar_program %[[CROSSBAR]] with signed
// CHECK:         scf.for
// CHECK-NOT:       device.fence
// CHECK:           device.crossbar_multiply %{{.+}} by signed
// CHECK-NOT:       device.fence
// CHECK:           linalg.add ins(%[[SUMS:[^,]+]], {{.+}} outs(%[[SUMS]] :
// CHECK-NOT:       device.fence
// CHECK:           %[[INPUTS:.+]] = memref.reinterpret_cast %[[A]]
// CHECK:           device.copy %[[INPUTS]] to %{{.+}} channel 0
// CHECK:           %[[INITIAL:.+]] = memref.reinterpret_cast %[[C]]
// CHECK:           device.copy %[[INITIAL]] to %{{.+}} channel 0
// CHECK-NOT:       device.fence
// CHECK:           %[[FINAL:.+]] = memref.reinterpret_cast %[[C]]
// CHECK:           device.copy %{{.+}} to %[[FINAL]] channel 1
// CHECK:           device.fence channels [0, 1] vector crossbars
// CHECK-NOT:   linalg.matmul
func.func @one_round(%a: memref<512x128xi8>, %w: memref<128x16xi8>, %c: memref<512x16xi32>) {
  linalg.matmul ins(%a, %w : memref<512x128xi8>, memref<128x16xi8>) outs(%c : memref<512x16xi32>)
  return
}

// The sums stay in the scratchpad from the first round to the last.
// CHECK-LABEL: func.func @three_rounds(
// CHECK:       scf.for %[[ROUND:.+]] = %c0 to %c3
// CHECK-DAG:     %[[FIRST:.+]] = arith.cmpi eq, %[[ROUND]], %c0
// CHECK-DAG:     %[[LEFT:.+]] = arith.subi %c3, %[[ROUND]]
// CHECK-DAG:     %[[LAST:.+]] = arith.cmpi eq, %[[LEFT]], %c1
// CHECK:         device.crossbar_program
// CHECK:         scf.if %[[FIRST]]
// CHECK:           device.copy {{.+}} channel 0 : memref<{{[0-9]+}}x16xi32
// CHECK:         %[[STORES:.+]] = arith.andi %{{.+}}, %[[LAST]]
// CHECK:         scf.if %[[STORES]]
// CHECK:           device.copy {{.+}} channel 1
func.func @three_rounds(%a: memref<128x384xi8>, %w: memref<384x16xi8>, %c: memref<128x16xi32>) {
  linalg.matmul ins(%a, %w : memref<128x384xi8>, memref<384x16xi8>) outs(%c : memref<128x16xi32>)
  return
}

// The DMA moves long runs, and the vector unit transposes them.
// CHECK-LABEL: func.func @weights_by_columns(
// CHECK:       device.copy %{{.+}} to %[[COLUMNS:.+]] channel 0 : memref<16x64xi8
// CHECK:       %[[ROWS:.+]] = memref.transpose %[[COLUMNS]]
// CHECK:       device.vector move i32 (%[[ROWS]]) into
// CHECK-NEXT:  device.fence vector
// CHECK:       device.crossbar_program
func.func @weights_by_columns(%a: memref<512x64xi8>, %w: memref<16x64xi8>, %c: memref<512x16xi32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                                 affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %w : memref<512x64xi8>, memref<16x64xi8>) outs(%c : memref<512x16xi32>)
  return
}

// CHECK-LABEL: func.func @nothing_to_add(
// CHECK-NEXT:  return
func.func @nothing_to_add(%a: memref<4x0xi8>, %w: memref<0x4xi8>, %c: memref<4x4xi32>) {
  linalg.matmul ins(%a, %w : memref<4x0xi8>, memref<0x4xi8>) outs(%c : memref<4x4xi32>)
  return
}
