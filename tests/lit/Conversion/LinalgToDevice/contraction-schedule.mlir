// DEFINE: %{machine} = crossbars=2 crossbar-rows=64 crossbar-columns=16 tile-rows=32 tile-columns=16
// RUN: hilt-opt %s --convert-contractions-to-device='%{machine} tile-depth=128' \
// RUN:   --canonicalize --cse | FileCheck %s
// RUN: hilt-opt %s --convert-contractions-to-device='%{machine} double-buffer=false' \
// RUN:   --canonicalize --cse | FileCheck %s --check-prefix=TURNS

// Two crossbars cover the depth. Their products meet on the vector unit, and all stages share a
// fence.
// CHECK-LABEL: func.func @one_round(
// CHECK-SAME:    %[[A:[^:]+]]: {{[^%]+}}%[[W:[^:]+]]: {{[^%]+}}%[[C:[^:]+]]:
// CHECK:       device.launch 1 by 1
// CHECK:         %[[WEIGHTS:.+]] = memref.reinterpret_cast %[[W]] {{.+}} sizes: [2048]
// CHECK:         device.copy %[[WEIGHTS]] to
// CHECK-NEXT:    device.fence channels [0]
// CHECK:         scf.for %[[CROSSBAR:.+]] = %c0 to %c2
// CHECK:           device.crossbar_program %[[CROSSBAR]] with signed {{.+}} : memref<64x16xi8
// CHECK:         memref.reinterpret_cast %[[A]]
// CHECK:         device.fence channels [0]
// CHECK:         scf.for
// CHECK-NOT:       device.fence
// CHECK:           linalg.add ins(%[[SUMS:[^,]+]], {{.+}} outs(%[[SUMS]] :
// CHECK-NOT:       device.fence
// CHECK:           device.crossbar_multiply %{{.+}} by signed
// CHECK-NOT:       device.fence
// CHECK:           %[[INITIAL:.+]] = memref.reinterpret_cast %[[C]]
// CHECK:           device.copy %[[INITIAL]] to %{{.+}} channel 0
// CHECK-NOT:       device.fence
// CHECK:           %[[INPUTS:.+]] = memref.reinterpret_cast %[[A]]
// CHECK:           device.copy %[[INPUTS]] to %{{.+}} channel 0
// CHECK-NOT:       device.fence
// CHECK:           %[[FINAL:.+]] = memref.reinterpret_cast %[[C]]
// CHECK:           device.copy %{{.+}} to %[[FINAL]] channel 1
// CHECK:           device.fence channels [0, 1] vector crossbars
// CHECK-NOT:   linalg.matmul

// TURNS-LABEL: func.func @one_round(
// TURNS:       device.crossbar_multiply
// TURNS:       device.fence
// TURNS:       linalg.generic
// TURNS:       device.fence
// TURNS:       device.copy {{.+}} channel 1
// TURNS-NEXT:  device.fence
// TURNS-LABEL: func.func @three_rounds(
func.func @one_round(%a: memref<512x128xi8>, %w: memref<128x16xi8>, %c: memref<512x16xi32>) {
  linalg.matmul ins(%a, %w : memref<512x128xi8>, memref<128x16xi8>) outs(%c : memref<512x16xi32>)
  return
}

// The crossbars are programmed again for each round, and only the last stores.
// CHECK-LABEL: func.func @three_rounds(
// CHECK:       scf.for %[[ROUND:.+]] = %c0 to %c3
// CHECK:         %[[LEFT:.+]] = arith.subi %c3, %[[ROUND]]
// CHECK:         %[[LAST:.+]] = arith.cmpi eq, %[[LEFT]], %c1
// CHECK:         device.crossbar_program
// CHECK:         device.crossbar_multiply
// CHECK:         %[[STORES:.+]] = arith.andi %{{.+}}, %[[LAST]]
// CHECK:         scf.if %[[STORES]]
// CHECK:           device.copy {{.+}} channel 1
func.func @three_rounds(%a: memref<128x384xi8>, %w: memref<384x16xi8>, %c: memref<128x16xi32>) {
  linalg.matmul ins(%a, %w : memref<128x384xi8>, memref<384x16xi8>) outs(%c : memref<128x16xi32>)
  return
}

// The DMA moves one run, and the vector unit transposes it.
// CHECK-LABEL: func.func @weights_by_columns(
// CHECK:       device.copy {{.+}} channel 0 : memref<1024xi8
// CHECK:       linalg.copy ins({{.+}} : memref<64x16xi8, strided<[1, 64]>
// CHECK-SAME:    outs({{.+}} : memref<64x16xi8, strided<[16, 1]>
// CHECK-NEXT:  device.fence vector
// CHECK:       device.crossbar_program
func.func @weights_by_columns(%a: memref<512x64xi8>, %w: memref<16x64xi8>, %c: memref<512x16xi32>) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                                 affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %w : memref<512x64xi8>, memref<16x64xi8>) outs(%c : memref<512x16xi32>)
  return
}

// Four rows of results need six rows of the image, which are loaded once and unfolded into 32
// vectors. All nine taps share a crossbar.
// CHECK-LABEL: func.func @windows_are_unfolded(
// CHECK:       device.crossbar_program {{.+}} : memref<36x16xi8
// CHECK:       device.copy {{.+}} channel 0 : memref<240xi8
// CHECK:       linalg.copy ins({{.+}} : memref<4x8x3x12xi8, strided<[40, 4, 40, 1]
// CHECK-SAME:    outs({{.+}} : memref<4x8x3x12xi8, strided<[288, 36, 12, 1]
func.func @windows_are_unfolded(%x: memref<1x66x10x4xi8>, %w: memref<3x3x4x16xi8>,
                                %y: memref<1x64x8x16xi32>) {
  linalg.conv_2d_nhwc_hwcf ins(%x, %w : memref<1x66x10x4xi8>, memref<3x3x4x16xi8>)
                           outs(%y : memref<1x64x8x16xi32>)
  return
}

// CHECK-LABEL: func.func @nothing_to_add(
// CHECK-NEXT:  return
func.func @nothing_to_add(%a: memref<4x0xi8>, %w: memref<0x4xi8>, %c: memref<4x4xi32>) {
  linalg.matmul ins(%a, %w : memref<4x0xi8>, memref<0x4xi8>) outs(%c : memref<4x4xi32>)
  return
}
