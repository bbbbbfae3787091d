// RUN: hilt-opt %s --drop-memory-spaces --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @all_goes_to_global_memory(
// CHECK-NEXT:    bufferization.alloc_tensor() : tensor<4xf32>
// CHECK-NEXT:    memref.alloc() : memref<4xf32>
// CHECK-NEXT:    memref.subview {{.*}} to memref<2xf32, strided<[1], offset: 1>>
func.func @all_goes_to_global_memory() {
  // expected-remark @+1 {{the buffer lies in global memory, not in space 1}}
  %tensor = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>
  // expected-remark @+1 {{the buffer lies in global memory, not in space #device.scratchpad}}
  %buffer = memref.alloc() : memref<4xf32, #device.scratchpad>
  %view = memref.subview %buffer[1] [2] [1] : memref<4xf32, #device.scratchpad> to memref<2xf32, strided<[1], offset: 1>, #device.scratchpad>
  return
}

// -----

// CHECK-LABEL: func.func @launch_keeps_its_scratchpad(
// CHECK:         memref.alloc() : memref<4xf32, #device.scratchpad>
func.func @launch_keeps_its_scratchpad() {
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    %buffer = memref.alloc() : memref<4xf32, #device.scratchpad>
  }
  return
}

// -----

func.func @stream() {
  // expected-error @+1 {{#device.stream<0> is a FIFO, and holds no buffer}}
  %buffer = memref.alloc() : memref<4xf32, #device.stream<0>>
  return
}

// -----

// CHECK-LABEL: func.func @argument(%{{.+}}: memref<4xf32>)
// expected-remark @+1 {{the buffer lies in global memory, not in space "L3"}}
func.func @argument(%x: memref<4xf32, "L3">) {
  return
}
