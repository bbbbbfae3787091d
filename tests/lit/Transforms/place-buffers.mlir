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

// -----

// CHECK-LABEL: func.func @dead_buffers_give_up_their_places(
// CHECK-NEXT:    memref.get_global @[[EVEN:.+]] : memref<8xf32>
// CHECK-NEXT:    memref.get_global @[[ODD:.+]] : memref<8xf32>
// CHECK-NEXT:    %[[WHOLE:.+]] = memref.get_global @[[EVEN]] :
// CHECK-NEXT:    memref.reinterpret_cast %[[WHOLE]] {{.*}} to memref<2x3xf32>
// CHECK-NEXT:    memref.get_global @[[EVEN]] :
// CHECK-NOT:     memref.get_global @[[EVEN]] :
// CHECK:         return
func.func @dead_buffers_give_up_their_places(%v: f32) -> index {
  %first = memref.alloc() : memref<8xf32>
  %second = memref.alloc() : memref<8xf32>
  %smaller = memref.alloc() : memref<2x3xf32>
  %result = memref.alloc() : memref<5xf32>
  %later = memref.alloc() : memref<4xf32>
  %view = memref.cast %first : memref<8xf32> to memref<?xf32>
  linalg.copy ins(%view : memref<?xf32>) outs(%second : memref<8xf32>)
  linalg.fill ins(%v : f32) outs(%smaller : memref<2x3xf32>)
  %address = memref.extract_aligned_pointer_as_index %result : memref<5xf32> -> index
  linalg.fill ins(%v : f32) outs(%later : memref<4xf32>)
  return %address : index
}
