// RUN: hilt-opt %s --device-outline-launches | FileCheck %s
// RUN: hilt-opt %s --device-outline-launches --device-lower-to-core='columns=3 rows=2' \
// RUN:   | FileCheck %s --check-prefix=CORE --implicit-check-not=device.

// CHECK-LABEL: func.func @captures_only_what_it_cannot_repeat(
// CHECK-SAME:    %[[SCALE:[^:]+]]: f32
// CHECK:         device.launch_func 2 by 1 @[[BODY:.+]](%[[SCALE]]) : f32
// CHECK:       func.func private @[[BODY]](%[[X:[^:]+]]: index, %{{.+}}: index, %[[CAPTURE:[^:]+]]: f32)
// CHECK-DAG:     arith.constant 1 : index
// CHECK-DAG:     memref.get_global @table
// CHECK:         scf.for
// CHECK:           memref.store %[[CAPTURE]]

// The last column and row are 2 and 1.
// CORE:       llvm.mlir.global external constant @hilt_mesh(16908288 : i32)
// CORE-DAG:   llvm.mlir.global external @hilt_mailbox() {{.*}}section = ".spm"{{.*}} !llvm.array<8 x i8>
// CORE-DAG:   llvm.mlir.global external @hilt_buffers() {{.*}}section = ".spm"{{.*}} !llvm.array<80 x i8>
// CORE-LABEL: func.func @captures_only_what_it_cannot_repeat(
// CORE:         llvm.store
// CORE:         call @hilt_launch(
// CORE:       func.func private @launch(%{{[^:]+}}: index, %{{[^:]+}}: index) {
// CORE:         %[[CAPTURE:.+]] = llvm.load {{.*}} -> f32
// CORE:         memref.store %[[CAPTURE]]
// CORE:         llvm.store volatile
// CORE:         call @hilt_barrier()

memref.global "private" @table : memref<4xf32> = uninitialized

func.func @captures_only_what_it_cannot_repeat(%scale: f32) {
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<4xf32>
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %buffer = device.buffer at 16 : memref<16xf32, #device.scratchpad>
    scf.for %i = %x to %y step %c1 {
      memref.store %scale, %table[%i] : memref<4xf32>
      memref.store %scale, %buffer[%i] : memref<16xf32, #device.scratchpad>
    }
    %mask = arith.constant 1 : i32
    device.command 12, %mask
    device.barrier
  }
  return
}
