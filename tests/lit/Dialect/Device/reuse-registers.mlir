// RUN: hilt-opt %s --device-reuse-registers | FileCheck %s

// CHECK-LABEL: func.func @a_loop_sets_only_what_varies(
// CHECK-SAME:    %[[A:[^:]+]]: i32, %[[B:[^:]+]]: i32
// CHECK-NEXT:    device.configure 8, %[[A]]
// CHECK-NEXT:    scf.for %[[I:[^ ]+]] =
// CHECK-NEXT:      device.configure 4, %[[I]]
// CHECK-NEXT:      device.command
// CHECK-NEXT:    }
// CHECK-NEXT:    device.configure 4, %[[B]]
// CHECK-NEXT:    device.command
func.func @a_loop_sets_only_what_varies(%a: i32, %b: i32) {
  scf.for %i = %a to %b step %a : i32 {
    device.configure 4, %i
    device.configure 8, %a
    device.command 16, %a
  }
  device.configure 4, %b
  device.configure 8, %a
  device.command 16, %a
  return
}

// CHECK-LABEL: func.func @a_register_with_two_values_stays_in_its_loop(
// CHECK:         scf.for
// CHECK-COUNT-2:   device.configure
func.func @a_register_with_two_values_stays_in_its_loop(%a: i32, %b: i32) {
  device.configure 4, %a
  scf.for %i = %a to %b step %a : i32 {
    device.configure 4, %a
    device.command 16, %a
    device.configure 4, %b
    device.command 16, %a
  }
  return
}

// CHECK-LABEL: func.func @branches_and_barriers_leave_registers_unknown(
// CHECK:         scf.if
// CHECK-NEXT:      device.configure 8
// CHECK-NEXT:    }
// CHECK-NEXT:    device.configure 8
// CHECK-NEXT:    device.barrier
// CHECK-NEXT:    device.configure 4
func.func @branches_and_barriers_leave_registers_unknown(%a: i32, %b: i32, %maybe: i1) {
  device.configure 4, %a
  device.configure 8, %a
  scf.if %maybe {
    device.configure 4, %a
    device.configure 8, %b
  }
  device.configure 4, %a
  device.configure 8, %a
  device.barrier
  device.configure 4, %a
  return
}
