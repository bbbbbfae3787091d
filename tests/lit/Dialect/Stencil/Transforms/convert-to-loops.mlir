// RUN: hilt-opt %s --convert-stencil-to-loops --cse \
// RUN:   | FileCheck %s --implicit-check-not=stencil. --implicit-check-not=unrealized

!F = !stencil.field<[-1,9]xf32>
!G = !stencil.field<[0,4]x[0,8]xf32>

// CHECK-LABEL: @coordinates_become_positions(
// CHECK-SAME: %[[F:.+]]: memref<10xf32>, %[[G:.+]]: memref<4x8xf32>)
// CHECK: scf.for %[[I:[^ ]+]] =
// CHECK: scf.for %[[J:[^ ]+]] =
// CHECK: %[[C2:.+]] = arith.constant 2 : index
// CHECK: %[[AT:.+]] = arith.addi %[[J]], %[[C2]]
// CHECK: %[[X:.+]] = memref.load %[[F]][%[[AT]]]
// CHECK: memref.store %[[X]], %[[G]][%[[I]], %[[J]]]
func.func @coordinates_become_positions(%f: !F, %g: !G) {
  stencil.apply(%a = %f : !F) outs (%g : !G) {
    %x = stencil.access %a[_, 1] : !F
    stencil.return %x : f32
  } to <[0, 0], [4, 8]>
  return
}

// CHECK-LABEL: @an_absent_element_is_not_stored(
// CHECK: %[[R:.+]]:2 = scf.if %{{.+}} -> (f32, i1)
// CHECK: scf.if %[[R]]#1 {
// CHECK: memref.store %[[R]]#0
func.func @an_absent_element_is_not_stored(%f: !F, %c: i1, %x: f32) {
  stencil.apply(%k = %c : i1, %v = %x : f32) outs (%f : !F) {
    %r = scf.if %k -> !stencil.result<f32> {
      %some = stencil.store_result %v : !stencil.result<f32>
      scf.yield %some : !stencil.result<f32>
    } else {
      %none = stencil.store_result : !stencil.result<f32>
      scf.yield %none : !stencil.result<f32>
    }
    stencil.return %r : !stencil.result<f32>
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @only_a_leftover_point_is_guarded(
// CHECK: scf.for
// CHECK-NOT: scf.if
// CHECK-COUNT-2: memref.store
// CHECK: scf.if
// CHECK: memref.store
func.func @only_a_leftover_point_is_guarded(%f: !F, %x: f32) {
  stencil.apply(%v = %x : f32) outs (%f : !F) {
    stencil.return %v, %v, %v unroll <[3]> : f32, f32, f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @fields_are_memrefs_everywhere(
// CHECK-SAME: %{{.+}}: memref<10xf32>, %{{.+}}: memref<?xf32>, %{{.+}}: index) -> memref<10xf32>
// CHECK: memref.alloc() : memref<10xf32>
// CHECK: %[[R:.+]]:2 = scf.for {{.+}} -> (memref<10xf32>, memref<10xf32>)
// CHECK: return %[[R]]#0
func.func @fields_are_memrefs_everywhere(%open: !stencil.field<?xf32>, %never_cast: !stencil.field<?xf32>,
                                         %n: index) -> memref<10xf32> {
  %f = stencil.cast %open : !stencil.field<?xf32> -> !F
  %g = stencil.alloc : !F
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %f, %b = %g) -> (!F, !F) {
    scf.yield %b, %a : !F, !F
  }
  %m = builtin.unrealized_conversion_cast %r#0 : !F to memref<10xf32>
  return %m : memref<10xf32>
}

// CHECK-LABEL: @a_shape_is_found_through_a_loop(
// CHECK-SAME: %{{.+}}: memref<10xf32>, %{{.+}}: memref<10xf32>, %{{.+}}: index) -> memref<10xf32>
func.func @a_shape_is_found_through_a_loop(%f: !stencil.field<?xf32>, %g: !stencil.field<?xf32>,
                                           %n: index) -> !stencil.field<?xf32> {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %f, %b = %g)
      -> (!stencil.field<?xf32>, !stencil.field<?xf32>) {
    %bounded = stencil.cast %a : !stencil.field<?xf32> -> !F
    scf.yield %b, %a : !stencil.field<?xf32>, !stencil.field<?xf32>
  }
  return %g : !stencil.field<?xf32>
}

// CHECK-LABEL: @external_memory_is_viewed_and_written_back(
// CHECK-SAME: %[[M:.+]]: memref<10xf32>, %[[N:.+]]: memref<10xf32>)
// CHECK-NEXT: memref.copy %[[M]], %[[N]]
func.func @external_memory_is_viewed_and_written_back(%m: memref<10xf32>, %n: memref<10xf32>) {
  %f = stencil.external_load %m : memref<10xf32> -> !F
  stencil.external_store %f to %n : !F to memref<10xf32>
  return
}
