// RUN: hilt-opt %s --mend-narrow-indices | FileCheck %s
// RUN: hilt-opt %s --normalize-sparse-ops --mend-narrow-indices \
// RUN:   | FileCheck %s --check-prefix=OWN --implicit-check-not=cf.assert --implicit-check-not=index_castui

// CHECK-LABEL: func.func @only_narrow_casts_are_mended(
// CHECK-SAME:    %[[BYTE:[^:]+]]: i8, %[[WORD:[^:]+]]: i32, %[[INDEX:[^:]+]]: index
// CHECK:         arith.index_castui %[[BYTE]]
// CHECK:         arith.index_cast %[[WORD]]
// CHECK:         %[[LIMIT:.+]] = arith.constant 65536
// CHECK:         %[[FITS:.+]] = arith.cmpi ult, %[[INDEX]], %[[LIMIT]]
// CHECK:         cf.assert %[[FITS]], "a position or a coordinate of the sparse result exceeds 16 bits"

// The kernel's own casts keep their meaning.
// OWN: arith.extsi
// OWN: arith.trunci
func.func @only_narrow_casts_are_mended(%byte: i8, %word: i32, %index: index) -> (index, index, i16) {
  %a = arith.index_cast %byte : i8 to index
  %b = arith.index_cast %word : i32 to index
  %c = arith.index_cast %index : index to i16
  return %a, %b, %c : index, index, i16
}
