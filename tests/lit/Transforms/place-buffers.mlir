// RUN: hilt-opt %s --place-buffers --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @only_one_live_instance_gets_a_place(
// CHECK-NEXT:    memref.get_global @[[ONCE:.+]] : memref<4xf32>
// CHECK-NEXT:    memref.alloc(%{{.+}}) : memref<?xf32>
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      memref.get_global @[[CONFINED:.+]] : memref<5xf32>
// CHECK-NEXT:      %[[CARRIED:.+]] = memref.alloc() : memref<4xf32>
// CHECK-NEXT:      scf.yield %[[CARRIED]]
// CHECK:       memref.global "private" @[[CONFINED]] : memref<5xf32> = uninitialized
func.func @only_one_live_instance_gets_a_place(%n: index) {
  %once = memref.alloc() : memref<4xf32>
  %open = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %n to %n step %n iter_args(%old = %once) -> memref<4xf32> {
    %confined = memref.alloc() : memref<5xf32>
    %carried = memref.alloc() : memref<4xf32>
    memref.dealloc %confined : memref<5xf32>
    scf.yield %carried : memref<4xf32>
  }
  return
}

// -----

func.func @too_large() {
  %small = memref.alloc() : memref<100xi8>
  // expected-error @+1 {{the buffers need 4000000000100 bytes of global memory, this one 4000000000000, but there are 1073741824}}
  %large = memref.alloc() : memref<1000000x1000000xf32>
  return
}
