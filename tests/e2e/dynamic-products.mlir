// Sizes, offsets and strides that are known only at run time, 0 among them.

// RUN: hilt run %s --set hw.mesh=3x2 --set hw.crossbar_rows=8 --set hw.crossbars=2 --json 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="control core"

// The sum of (3 * i) * (13 * (3 - i)) * (5 + i) for i below 4.
// CHECK-DAG: "crossbar_macs": 1014,
// CHECK-DAG: "status": "pass"
func.func @growing(%inputs: memref<12x40xi8>, %weights: memref<40x12xi8>,
                   %results: memref<48x12xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  scf.for %i = %c0 to %c4 step %c1 {
    %m = affine.apply affine_map<(i) -> (3 * i)>(%i)
    %k = affine.apply affine_map<(i) -> (39 - 13 * i)>(%i)
    %n = affine.apply affine_map<(i) -> (5 + i)>(%i)
    %row = affine.apply affine_map<(i) -> (12 * i)>(%i)
    %a = memref.subview %inputs[%i, 1] [%m, %k] [1, 1]
        : memref<12x40xi8> to memref<?x?xi8, strided<[40, 1], offset: ?>>
    %w = memref.subview %weights[0, %i] [%k, %n] [1, 1]
        : memref<40x12xi8> to memref<?x?xi8, strided<[12, 1], offset: ?>>
    %c = memref.subview %results[%row, 0] [%m, %n] [1, 1]
        : memref<48x12xi32> to memref<?x?xi32, strided<[12, 1], offset: ?>>
    %sums = memref.alloc(%m, %n) : memref<?x?xi32>
    linalg.fill ins(%zero : i32) outs(%sums : memref<?x?xi32>)
    linalg.matmul ins(%a, %w : memref<?x?xi8, strided<[40, 1], offset: ?>>,
                               memref<?x?xi8, strided<[12, 1], offset: ?>>)
                  outs(%sums : memref<?x?xi32>)
    memref.copy %sums, %c : memref<?x?xi32> to memref<?x?xi32, strided<[12, 1], offset: ?>>
    memref.dealloc %sums : memref<?x?xi32>
  }
  return
}
