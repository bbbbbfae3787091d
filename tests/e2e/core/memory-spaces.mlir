// A buffer in a memory space of the kernel's choice works like any other, at any size.
// RUN: hilt run %s --set hw.spm_kib=16 2>&1 | FileCheck %s
// CHECK: memory-spaces.mlir:[[#@LINE+4]]:{{.*}} the buffer lies in global memory, not in space 1
// CHECK: pass

func.func @spaces(%x: tensor<40xf32>, %m: memref<8192xi32>) -> tensor<40xf32> {
  %empty = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<40xf32>
  %twice = linalg.add ins(%x, %x : tensor<40xf32>, tensor<40xf32>) outs(%empty : tensor<40xf32>) -> tensor<40xf32>
  %copy = bufferization.alloc_tensor() copy(%twice) {memory_space = #device.scratchpad} : tensor<40xf32>
  %local = memref.alloc() : memref<8192xi32, #device.scratchpad>
  memref.copy %m, %local : memref<8192xi32> to memref<8192xi32, #device.scratchpad>
  %any = memref.memory_space_cast %local : memref<8192xi32, #device.scratchpad> to memref<8192xi32, 2>
  linalg.add ins(%local, %any : memref<8192xi32, #device.scratchpad>, memref<8192xi32, 2>) outs(%m : memref<8192xi32>)
  return %copy : tensor<40xf32>
}
