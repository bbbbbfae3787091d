// RUN: hilt-opt %s --convert-copies-to-device='columns=4 rows=2' --canonicalize --cse | FileCheck %s

// Contiguous dimensions join, and each of 8 tiles gets two boxes.
// CHECK-LABEL: func.func @copy(
// CHECK-SAME:    %[[FROM:[^:]+]]: {{[^%]+}}%[[TO:[^:]+]]:
// CHECK:       device.launch 4 by 2
// CHECK:         memref.alloc() : memref<512xf32, #device.scratchpad>
// CHECK:         scf.for
// CHECK:           %[[SOURCE:.+]] = memref.reinterpret_cast %[[FROM]] {{.+}} sizes: [256]
// CHECK:           device.copy %[[SOURCE]] to %{{.+}} channel 0
// CHECK:           %[[TARGET:.+]] = memref.reinterpret_cast %[[TO]]
// CHECK:           device.copy %{{.+}} to %[[TARGET]] channel 1
// CHECK:           device.fence channels [0, 1]
// CHECK-NOT:   linalg.copy
func.func @copy(%from: memref<64x64xf32>, %to: memref<64x64xf32>) {
  linalg.copy ins(%from : memref<64x64xf32>) outs(%to : memref<64x64xf32>)
  return
}

// Two boxes need two tiles, in different rows of the mesh.
// CHECK-LABEL: func.func @fill(
// CHECK-SAME:    %[[VALUE:[^:]+]]: i16
// CHECK:       device.launch 1 by 2
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<100xi16, #device.scratchpad>
// CHECK:         linalg.fill ins(%[[VALUE]] : i16) outs(%[[BUFFER]] :
// CHECK-NEXT:    device.fence vector
// CHECK:         %[[SOURCE:.+]] = memref.{{(reinterpret_)?}}cast %[[BUFFER]]
// CHECK:         device.copy %[[SOURCE]] to
func.func @fill(%value: i16, %to: memref<200xi16>) {
  linalg.fill ins(%value : i16) outs(%to : memref<200xi16>)
  return
}

// CHECK-LABEL: func.func @transposition(
// CHECK:       linalg.copy ins({{.+}} strided<[1, {{[0-9]+}}]{{.+}} outs({{.+}} strided<[{{[0-9]+}}, 1]
// CHECK:       device.fence channels [0, 1] vector
func.func @transposition(%from: memref<40x50xf64>, %to: memref<50x40xf64>) {
  linalg.transpose ins(%from : memref<40x50xf64>) outs(%to : memref<50x40xf64>) permutation = [1, 0]
  return
}

// CHECK-LABEL: func.func @conversion_is_no_move(
// CHECK-NEXT:  linalg.copy ins
func.func @conversion_is_no_move(%from: memref<64xi8>, %to: memref<64xi32>) {
  linalg.copy ins(%from : memref<64xi8>) outs(%to : memref<64xi32>)
  return
}

// CHECK-LABEL: func.func @tiny(
// CHECK:       hilt.declined = "it is too small to repay a launch"
func.func @tiny(%from: memref<7xf32>, %to: memref<7xf32>) {
  linalg.copy ins(%from : memref<7xf32>) outs(%to : memref<7xf32>)
  return
}

// CHECK-LABEL: func.func @bits(
// CHECK:       hilt.declined = "its elements are not numbers of 8, 16, 32 or 64 bits"
func.func @bits(%from: memref<64xi1>, %to: memref<64xi1>) {
  linalg.copy ins(%from : memref<64xi1>) outs(%to : memref<64xi1>)
  return
}

// CHECK-LABEL: func.func @shift_in_place(
// CHECK:       hilt.declined = "its source and its target may overlap"
func.func @shift_in_place(%all: memref<65xf32>) {
  %from = memref.subview %all[1] [64] [1] : memref<65xf32> to memref<64xf32, strided<[1], offset: 1>>
  %to = memref.subview %all[0] [64] [1] : memref<65xf32> to memref<64xf32, strided<[1]>>
  linalg.copy ins(%from : memref<64xf32, strided<[1], offset: 1>>) outs(%to : memref<64xf32, strided<[1]>>)
  return
}

// CHECK-LABEL: func.func private @unknown_callers(
// CHECK:       hilt.declined = "its source and its target may overlap"
func.func private @unknown_callers(%from: memref<64xf32>, %to: memref<64xf32>) {
  linalg.copy ins(%from : memref<64xf32>) outs(%to : memref<64xf32>)
  return
}
