// A kernel that never ends is stopped by the cycle limit.
// RUN: %{exits} 1 hilt run %s --max-cycles 20000 --json | FileCheck %s

// CHECK: "cycles": 20000,
// CHECK: "message": "{{.*}}limit of 20000 cycles
// CHECK: "status": "timeout"

// A float stops growing at 2^24, so it never reaches the bound.
func.func @count(%start: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  %bound = arith.constant 1.0e9 : f32
  %end = scf.while (%x = %start) : (f32) -> f32 {
    %below = arith.cmpf olt, %x, %bound : f32
    scf.condition(%below) %x : f32
  } do {
  ^bb0(%x: f32):
    %next = arith.addf %x, %one : f32
    scf.yield %next : f32
  }
  return %end : f32
}
