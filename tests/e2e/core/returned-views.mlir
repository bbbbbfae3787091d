// A strided view that is returned is copied on the mesh, and not by the control core.
// RUN: hilt run %s --set hw.mesh=2x1
// RUN: hilt compile %s --stop-after offload | FileCheck %s
// CHECK: device.launch

!rows = memref<4x30xf32, strided<[60, 1], offset: ?>>
func.func @rows(%x: memref<20x30xf32>, %first: index) -> !rows {
  %rows = memref.subview %x[%first, 0] [4, 30] [2, 1] : memref<20x30xf32> to !rows
  return %rows : !rows
}
