// RUN: hilt-opt %s --convert-core-to-llvm --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: llvm.func @index_has_32_bits(
// CHECK-SAME:    %[[I:[^:]+]]: i32) -> i64
// CHECK:         llvm.sext %[[I]] : i32 to i64
func.func @index_has_32_bits(%i: index) -> i64 {
  %r = arith.index_cast %i : index to i64
  return %r : i64
}

// -----

func.func @the_op_that_is_left_is_named(%x: f32) {
  // expected-error @+1 {{'gpu.printf' op cannot be compiled for the control core}}
  gpu.printf "%f", %x : f32
  return
}
