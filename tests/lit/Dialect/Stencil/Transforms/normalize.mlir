// RUN: hilt-opt %s --stencil-normalize | FileCheck %s

!F = !stencil.field<[-4,12]xf32>
!G = !stencil.field<[0,16]xf32>
!Open = !stencil.field<?xf32>

// CHECK-LABEL: @equal_views_become_one
// CHECK-DAG: %[[F:.+]] = stencil.cast {{.+}} -> !stencil.field<[-4,12]xf32>
// CHECK-DAG: %[[G:.+]] = stencil.cast {{.+}} -> !stencil.field<[0,16]xf32>
// CHECK-NEXT: return %[[F]], %[[F]], %[[G]]
func.func @equal_views_become_one(%open: !Open) -> (!F, !F, !G) {
  %a = stencil.cast %open : !Open -> !F
  %shifted = stencil.cast %open : !Open -> !G
  %b = stencil.cast %open : !Open -> !F
  %c = stencil.cast %b : !F -> !F
  return %a, %c, %shifted : !F, !F, !G
}

// CHECK-LABEL: @only_a_write_back_to_other_memory_stays(
// CHECK-SAME: %{{.+}}: memref<16xf32>, %[[OTHER:.+]]: memref<16xf32>)
// CHECK-NEXT: stencil.external_load
// CHECK-NEXT: stencil.external_store %{{.+}} to %[[OTHER]]
// CHECK-NEXT: return
func.func @only_a_write_back_to_other_memory_stays(%m: memref<16xf32>, %other: memref<16xf32>) {
  %f = stencil.external_load %m : memref<16xf32> -> !F
  stencil.external_store %f to %m : !F to memref<16xf32>
  stencil.external_store %f to %other : !F to memref<16xf32>
  return
}

// CHECK-LABEL: @reductions_and_full_wrappers_go
// CHECK-NEXT: stencil.apply
// CHECK-NEXT: %[[X:.+]] = stencil.access %{{.+}}[0]
// CHECK-NEXT: %[[NONE:.+]] = stencil.store_result :
// CHECK-NEXT: stencil.return %[[X]], %[[NONE]]
func.func @reductions_and_full_wrappers_go(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%f : !F, %g : !F) {
    %x = stencil.access %a[0] : !F
    %y = stencil.access %a[1] : !F
    stencil.reduce %y init %y {
    ^bb0(%sum: f32, %term: f32):
      stencil.yield %term : f32
    } : f32
    %some = stencil.store_result %x : !stencil.result<f32>
    %none = stencil.store_result : !stencil.result<f32>
    stencil.return %some, %none : !stencil.result<f32>, !stencil.result<f32>
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @a_uniform_tile_is_rolled_up_despite_shared_values
// CHECK-NEXT: stencil.apply
// CHECK-NEXT: %[[X:.+]] = stencil.access %{{.+}}[-1]
// CHECK-NEXT: %[[Y:.+]] = stencil.access %{{.+}}[0]
// CHECK-NEXT: %[[R:.+]] = arith.subf %[[X]], %[[Y]]
// CHECK-NEXT: stencil.return %[[R]] : f32
func.func @a_uniform_tile_is_rolled_up_despite_shared_values(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %x = stencil.access %a[-1] : !F
    %y = stencil.access %a[0] : !F
    %z = stencil.access %a[1] : !F
    %second = arith.subf %y, %z : f32
    %first = arith.subf %x, %y : f32
    stencil.return %first, %second unroll <[2]> : f32, f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @a_tile_of_different_functions_stays
// CHECK: unroll <[2]>
func.func @a_tile_of_different_functions_stays(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %x = stencil.access %a[0] : !F
    stencil.return %x, %x unroll <[2]> : f32, f32
  } to <[0], [8]>
  return
}

// In the second apply, the first point's promise says nothing of the second's.
// CHECK-LABEL: @promises_must_move_with_the_points
// CHECK: stencil.return %{{[^,]+}} : f32
// CHECK: unroll <[2]>
func.func @promises_must_move_with_the_points(%f: !F, %g: !F, %position: index) {
  stencil.apply(%a = %f : !F, %i = %position : index) outs (%g : !F) {
    %x = stencil.dyn_access %a[%i] in <[-1]> : <[1]> : !F
    %y = stencil.dyn_access %a[%i] in <[0]> : <[2]> : !F
    stencil.return %x, %y unroll <[2]> : f32, f32
  } to <[0], [8]>
  stencil.apply(%a = %f : !F, %i = %position : index) outs (%g : !F) {
    %x = stencil.dyn_access %a[%i] in <[-1]> : <[1]> : !F
    stencil.return %x, %x unroll <[2]> : f32, f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @a_loop_carries_the_views_of_what_it_permutes(
// CHECK-SAME:      %[[A:[^:]+]]: memref<8xf32>, %[[B:[^:]+]]: memref<8xf32>
// CHECK-DAG:     %[[FIRST:.+]] = stencil.external_load %[[A]]
// CHECK-DAG:     %[[SECOND:.+]] = stencil.external_load %[[B]]
// CHECK:         %[[NAMES:.+]]:2 = scf.for {{.+}} iter_args(%[[X:.+]] = %[[A]], %[[Y:.+]] = %[[B]])
// CHECK-NEXT:      scf.yield %[[Y]], %[[X]]
// CHECK:         scf.for {{.+}} iter_args(%[[OLD:.+]] = %[[FIRST]], %{{.+}} = %[[SECOND]])
// CHECK-NEXT:      stencil.apply() outs (%[[OLD]] :
// CHECK:         return %[[NAMES]]#1
func.func @a_loop_carries_the_views_of_what_it_permutes(%a: memref<8xf32>, %b: memref<8xf32>, %n: index) -> memref<8xf32> {
  %r:2 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %b) -> (memref<8xf32>, memref<8xf32>) {
    %field = stencil.external_load %old : memref<8xf32> -> !stencil.field<[0,8]xf32>
    stencil.apply() outs (%field : !stencil.field<[0,8]xf32>) {
      %zero = arith.constant 0.0 : f32
      stencil.return %zero : f32
    } to <[0], [8]>
    scf.yield %new, %old : memref<8xf32>, memref<8xf32>
  }
  return %r#1 : memref<8xf32>
}

// CHECK-LABEL: func.func @but_not_views_with_different_origins(
// CHECK-NEXT:    scf.for
// CHECK-COUNT-2:   stencil.external_load
func.func @but_not_views_with_different_origins(%a: memref<8xf32>, %b: memref<8xf32>, %n: index) {
  %r:2 = scf.for %t = %n to %n step %n iter_args(%old = %a, %new = %b) -> (memref<8xf32>, memref<8xf32>) {
    %first = stencil.external_load %old : memref<8xf32> -> !stencil.field<[0,8]xf32>
    %second = stencil.external_load %new : memref<8xf32> -> !stencil.field<[1,9]xf32>
    scf.yield %new, %old : memref<8xf32>, memref<8xf32>
  }
  return
}
