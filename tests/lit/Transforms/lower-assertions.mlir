// RUN: hilt-opt %s --lower-assertions | FileCheck %s

// CHECK:       hilt.assertions = ["{{.*}}lower-assertions.mlir:[[@LINE+10]]:3: assertion failed: first", "{{.*}}: second"]
// CHECK-LABEL: func.func @each_has_its_code(
// CHECK-SAME:    %[[A:[^:]+]]: i1, %[[B:[^:]+]]: i1
// CHECK:         scf.if %[[A]] {
// CHECK-NEXT:    } else {
// CHECK-NEXT:      %[[CODE:.+]] = arith.constant 256
// CHECK-NEXT:      call @hilt_halt(%[[CODE]])
// CHECK:         scf.if %[[B]]
// CHECK:           arith.constant 257
func.func @each_has_its_code(%a: i1, %b: i1) {
  cf.assert %a, "first"
  cf.assert %b, "second"
  return
}
