// RUN: hilt-opt %s --drop-fast-math | FileCheck %s --implicit-check-not=fastmath

// CHECK-LABEL: func.func @every_dialect_loses_its_flags(
func.func @every_dialect_loses_its_flags(%x: f32, %z: complex<f32>, %v: vector<4xf32>) {
  // CHECK-NEXT: arith.mulf
  %0 = arith.mulf %x, %x fastmath<fast> : f32
  // CHECK-NEXT: math.sqrt
  %1 = math.sqrt %x fastmath<afn> : f32
  // CHECK-NEXT: complex.div
  %2 = complex.div %z, %z fastmath<nnan, ninf> : complex<f32>
  // CHECK-NEXT: vector.reduction
  %3 = vector.reduction <add>, %v fastmath<reassoc> : vector<4xf32> into f32
  // CHECK-NEXT: llvm.fadd
  %4 = llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<contract>} : f32
  return
}

// CHECK-LABEL: func.func @other_flags_stay(
func.func @other_flags_stay(%i: i32) -> i32 {
  // CHECK-NEXT: arith.addi {{.*}} overflow<nsw>
  %0 = arith.addi %i, %i overflow<nsw> : i32
  return %0 : i32
}
