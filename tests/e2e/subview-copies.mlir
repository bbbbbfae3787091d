// Copies between subviews of a kernel's arguments run on the mesh.
// RUN: hilt run %s --set hw.mesh=2x2 2>&1 | FileCheck %s --implicit-check-not="control core"
// CHECK: pass

!whole = memref<4x6x40x65xf32>
!stepped = memref<1x40x33xf32, strided<[7800, 65, 2], offset: ?>>
!dense = memref<1x40x33xf32, strided<[1320, 33, 1], offset: 1320>>
!planes = memref<2x3x40x65xf32, strided<[31200, 2600, 65, 1], offset: ?>>
!first = memref<2x3x40x65xf32, strided<[15600, 2600, 65, 1]>>

func.func @copies(%a: !whole, %b: memref<3x40x33xf32>, %c: !whole, %n: index) {
  // The argument is from 1 to 4.
  %c2 = arith.constant 2 : index
  %i = arith.remui %n, %c2 : index

  // Of two unit dimensions with steps, one is dropped.
  %from = memref.subview %a[%i, 1, 0, 0][1, 1, 40, 33][2, 3, 1, 2] : !whole to !stepped
  %to = memref.subview %b[1, 0, 0][1, 40, 33][1, 1, 1] : memref<3x40x33xf32> to !dense
  memref.copy %from, %to : !stepped to !dense

  %planes = memref.subview %a[%i, 2, 0, 0][2, 3, 40, 65][2, 1, 1, 1] : !whole to !planes
  %first = memref.subview %c[0, 0, 0, 0][2, 3, 40, 65][1, 1, 1, 1] : !whole to !first
  memref.copy %planes, %first : !planes to !first
  return
}
