// DEFINE: %{graphs} = hilt-opt %s --convert-to-streams="columns=4 rows=4" --stream-compose
// RUN: %{graphs} --stream-schedule="copies=3 step-elements=100" | FileCheck %s --check-prefixes=CHECK,GIVEN
// RUN: %{graphs} --stream-schedule | FileCheck %s --check-prefixes=CHECK,CHOSEN

!matrix = memref<512x48xf32>
!column = memref<512xf32>

// CHECK-LABEL: func.func @a_step_is_whole_rows(
// GIVEN:         stream.graph {{.*}} copies 3
// GIVEN:           stream.stage "square0" loops [24576] step 100
// GIVEN:           stream.stage "matvec0" loops [512, 48] reduces [1] step 2
// CHOSEN:        stream.graph {{.*}} copies 8
func.func @a_step_is_whole_rows(%a: !matrix, %x: memref<48xf32>, %y: !column) {
  %b = memref.alloc() : !matrix
  linalg.square ins(%a : !matrix) outs(%b : !matrix)
  linalg.matvec ins(%b, %x : !matrix, memref<48xf32>) outs(%y : !column)
  return
}

// CHECK-LABEL: func.func @a_reduction_of_rows_has_one_copy(
// CHECK-NOT:     copies
func.func @a_reduction_of_rows_has_one_copy(%x: !column, %a: !matrix, %y: memref<48xf32>) {
  linalg.vecmat ins(%x, %a : !column, !matrix) outs(%y : memref<48xf32>)
  return
}

!vector = memref<4096xf32>
!early = memref<4096xf32, strided<[1]>>
!late = memref<4096xf32, strided<[1], offset: 7>>

// In a column, the second stages of all copies would share one link to global
// memory, and the last ones another.
// CHECK-LABEL: func.func @each_row_of_the_mesh_gets_the_same_traffic(
// CHOSEN:        stream.graph {{.*}} copies 4 {
func.func @each_row_of_the_mesh_gets_the_same_traffic(%a: !vector, %b: !vector) {
  linalg.square ins(%a : !vector) outs(%a : !vector)
  linalg.add ins(%a, %b : !vector, !vector) outs(%a : !vector)
  linalg.square ins(%a : !vector) outs(%a : !vector)
  linalg.square ins(%a : !vector) outs(%a : !vector)
  return
}

// CHECK-LABEL: func.func @copies_may_work_in_place(
// CHECK:         stream.graph {{.*}} copies
func.func @copies_may_work_in_place(%a: !vector) {
  linalg.square ins(%a : !vector) outs(%a : !vector)
  return
}

// CHECK-LABEL: func.func @no_copy_overwrites_what_another_reads(
// CHECK-NOT:     copies
// CHECK:         return
func.func @no_copy_overwrites_what_another_reads(%a: memref<4103xf32>, %b: !vector) {
  %early = memref.subview %a[0] [4096] [1] : memref<4103xf32> to !early
  %late = memref.subview %a[7] [4096] [1] : memref<4103xf32> to !late
  linalg.square ins(%late : !late) outs(%b : !vector)
  linalg.negf ins(%b : !vector) outs(%early : !early)
  return
}
