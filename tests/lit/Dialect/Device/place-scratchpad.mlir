// RUN: hilt-opt %s --split-input-file --verify-diagnostics --device-place-scratchpad=bytes=128 \
// RUN:   | FileCheck %s

// CHECK-LABEL: func.func @freed_space_is_reused_if_it_fits(
// CHECK:         device.buffer at 0 : memref<8xf32
// CHECK:         device.buffer at 32 : memref<3xi8
// CHECK:         device.buffer at 40 : memref<9xf32
// CHECK:         device.buffer at 0 : memref<4xf64
// CHECK:       device.launch
// CHECK:         device.buffer at 0 : memref<16xf64
func.func @freed_space_is_reused_if_it_fits() {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : memref<8xf32, #device.scratchpad>
    %b = memref.alloc() : memref<3xi8, #device.scratchpad>
    memref.dealloc %a : memref<8xf32, #device.scratchpad>
    %c = memref.alloc() : memref<9xf32, #device.scratchpad>
    %d = memref.alloc() : memref<4xf64, #device.scratchpad>
  }
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %all = memref.alloc() : memref<16xf64, #device.scratchpad>
  }
  return
}

// -----

func.func @a_buffer_that_may_live_on_keeps_its_space(%maybe: i1) {
  // expected-error @below {{needs 160 bytes of scratchpad for its buffers, but hw.spm_kib leaves 128}}
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %a = memref.alloc() : memref<20xf32, #device.scratchpad>
    scf.if %maybe {
      memref.dealloc %a : memref<20xf32, #device.scratchpad>
    }
    %b = memref.alloc() : memref<20xf32, #device.scratchpad>
  }
  return
}

// -----

func.func @a_dynamic_size() {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @below {{needs a static shape}}
    %a = memref.alloc(%x) : memref<?xf32, #device.scratchpad>
  }
  return
}

// -----

func.func @elements_of_no_known_size() {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @below {{needs scalar elements in the scratchpad}}
    %a = memref.alloc() : memref<4xcomplex<f32>, #device.scratchpad>
  }
  return
}
