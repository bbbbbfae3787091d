// RUN: hilt-opt %s --convert-to-streams=columns=2 --stream-compose --stream-stage-outputs \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

!vector = memref<256xf32>

// CHECK-LABEL: func.func @only_a_stage_that_feeds_another_is_staged(
// CHECK:         stream.stage "square0" loops [256] staged ins
// CHECK:         stream.stage "negf0" loops [256] ins
func.func @only_a_stage_that_feeds_another_is_staged(%a: !vector, %b: !vector, %c: !vector) {
  linalg.square ins(%a : !vector) outs(%b : !vector)
  linalg.negf ins(%b : !vector) outs(%c : !vector)
  return
}

// -----

!matrix = memref<32x48xf32>
!padded = memref<34x50xf32>
!inner = memref<32x48xf32, strided<[50, 1], offset: 51>>

// CHECK-LABEL: func.func @rows_of_padding_are_pushed(
// CHECK-NOT:     staged
func.func @rows_of_padding_are_pushed(%pad: f32, %a: !matrix, %b: !padded, %c: !padded) {
  linalg.fill ins(%pad : f32) outs(%b : !padded)
  %inner = memref.subview %b[1, 1] [32, 48] [1, 1] : !padded to !inner
  // expected-remark @below {{'square0' is not staged: it gives whole rows of padding}}
  linalg.square ins(%a : !matrix) outs(%inner : !inner)
  linalg.negf ins(%b : !padded) outs(%c : !padded)
  return
}
