// RUN: hilt-opt %s --stencil-infer-shapes --stencil-bufferize \
// RUN:   | FileCheck %s --implicit-check-not=stencil.apply --implicit-check-not=stencil.alloc \
// RUN:       --implicit-check-not=stencil.temp

!F = !stencil.field<[-1,9]xf32>
!T = !stencil.temp<?xf32>

// CHECK-LABEL: @a_pointwise_update_is_in_place(
// CHECK-SAME: %[[F:[^:]+]]:
// CHECK: stencil.apply(%{{.+}} = %[[F]] : {{.+}}) outs (%[[F]] :
func.func @a_pointwise_update_is_in_place(%f: !F) {
  %t = stencil.load %f : !F -> !T
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %x = stencil.access %a[0] : !T
    %y = arith.negf %x : f32
    stencil.return %y : f32
  }
  stencil.store %r to %f(<[0], [8]>) : !T to !F
  return
}

// CHECK-LABEL: @a_shifted_update_needs_an_intermediate(
// CHECK-SAME: %[[F:[^:]+]]:
// CHECK: %[[R:.+]] = stencil.alloc : !stencil.field<[0,8]xf32>
// CHECK: stencil.apply(%{{.+}} = %[[F]] : {{.+}}) outs (%[[R]] :
// CHECK: stencil.apply(%{{.+}} = %[[R]] : {{.+}}) outs (%[[F]] :
func.func @a_shifted_update_needs_an_intermediate(%f: !F) {
  stencil.apply(%a = %f : !F) outs (%f : !F) {
    %x = stencil.access %a[1] : !F
    stencil.return %x : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @so_does_a_shift_by_another_origin(
// CHECK: %[[R:.+]] = stencil.alloc
// CHECK: stencil.apply({{.+}}) outs (%[[R]] :
// CHECK: stencil.apply(%{{.+}} = %[[R]] :
func.func @so_does_a_shift_by_another_origin(%open: !stencil.field<?xf32>) {
  %f = stencil.cast %open : !stencil.field<?xf32> -> !F
  %g = stencil.cast %open : !stencil.field<?xf32> -> !stencil.field<[0,10]xf32>
  stencil.apply(%a = %f : !F) outs (%g : !stencil.field<[0,10]xf32>) {
    %x = stencil.access %a[0] : !F
    stencil.return %x : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @a_load_outlives_a_store(
// CHECK-SAME: %[[F:[^:]+]]: {{[^%]+}}%[[G:[^:]+]]:
// CHECK: %[[OLD:.+]] = stencil.alloc
// CHECK: stencil.apply(%{{.+}} = %[[F]] : {{.+}}) outs (%[[OLD]] :
// CHECK: stencil.apply(%{{.+}} = %[[G]] : {{.+}}) outs (%[[F]] :
// CHECK: stencil.apply(%{{.+}} = %[[OLD]] : {{.+}}) outs (%[[G]] :
func.func @a_load_outlives_a_store(%f: !F, %g: !F) {
  %a = stencil.load %f : !F -> !T
  %b = stencil.load %g : !F -> !T
  stencil.store %b to %f(<[0], [8]>) : !T to !F
  stencil.store %a to %g(<[0], [8]>) : !T to !F
  return
}

// CHECK-LABEL: @only_what_is_stored_is_computed(
// CHECK: stencil.apply() outs (%{{[^,]+}} : !stencil.field<[-1,9]xf32>) {
// CHECK: } to <[2], [4]>
func.func @only_what_is_stored_is_computed(%f: !F) {
  %r:2 = stencil.apply() -> (!stencil.temp<[-1,9]xf32>, !stencil.temp<[-1,9]xf32>) {
    %x = arith.constant 1.0 : f32
    stencil.return %x, %x : f32, f32
  }
  stencil.store %r#1 to %f(<[2], [4]>) : !stencil.temp<[-1,9]xf32> to !F
  return
}

// CHECK-LABEL: @the_sides_of_a_combine_write_the_field(
// CHECK-SAME: %[[F:[^:]+]]:
// CHECK: stencil.apply() outs (%[[F]] :
// CHECK: } to <[0], [3]>
// CHECK: stencil.apply() outs (%[[F]] :
// CHECK: } to <[3], [8]>
func.func @the_sides_of_a_combine_write_the_field(%f: !F) {
  %a = stencil.apply() -> (!T) {
    %x = arith.constant 1.0 : f32
    stencil.return %x : f32
  }
  %b = stencil.apply() -> (!T) {
    %x = arith.constant 2.0 : f32
    stencil.return %x : f32
  }
  %r = stencil.combine 0 at 3 lower = (%a : !T) upper = (%b : !T) : !T
  %u = stencil.buffer %r : !T -> !T
  stencil.store %u to %f(<[0], [8]>) : !T to !F
  return
}

// CHECK-LABEL: @permuted_fields_stay_distinct(
// CHECK: iter_args(%[[OLD:[^ ]+]] = %{{.+}}, %[[NEW:[^ ]+]] = %
// CHECK: stencil.apply(%{{.+}} = %[[OLD]] : {{.+}}) outs (%[[NEW]] :
func.func @permuted_fields_stay_distinct(%f: !F, %g: !F, %n: index) {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%old = %f, %new = %g) -> (!F, !F) {
    stencil.apply(%a = %old : !F) outs (%new : !F) {
      %x = stencil.access %a[1] : !F
      stencil.return %x : f32
    } to <[0], [8]>
    scf.yield %new, %old : !F, !F
  }
  return
}

// CHECK-LABEL: @a_field_that_is_yielded_twice_does_not(
// CHECK: %[[R:.+]] = stencil.alloc
// CHECK: scf.for
// CHECK: stencil.apply({{.+}}) outs (%[[R]] :
// CHECK: stencil.apply(%{{.+}} = %[[R]] :
func.func @a_field_that_is_yielded_twice_does_not(%f: !F, %g: !F, %n: index) {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%old = %f, %new = %g) -> (!F, !F) {
    stencil.apply(%a = %old : !F) outs (%new : !F) {
      %x = stencil.access %a[1] : !F
      stencil.return %x : f32
    } to <[0], [8]>
    scf.yield %new, %new : !F, !F
  }
  return
}

// Its callers may pass one field twice.
// CHECK-LABEL: @nor_do_the_arguments_of_a_helper(
// CHECK: stencil.alloc
// CHECK-COUNT-2: stencil.apply
func.func private @nor_do_the_arguments_of_a_helper(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %x = stencil.access %a[1] : !F
    stencil.return %x : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @absent_points_cross_an_intermediate_by_a_mask(
// CHECK: %[[MASK:.+]] = stencil.alloc : !stencil.field<[0,8]xi32>
// CHECK: %[[R:.+]] = stencil.alloc : !stencil.field<[0,8]xf32>
// CHECK: stencil.apply() outs (%[[MASK]] :
// CHECK: stencil.apply({{.+}}) outs (%[[MASK]] :
// CHECK: stencil.apply({{.+}}) outs (%[[R]] :
// CHECK: stencil.apply(%{{.+}} = %[[R]] : {{.+}} = %[[MASK]] :
// CHECK: arith.select {{.+}} : !stencil.result<f32>
func.func @absent_points_cross_an_intermediate_by_a_mask(%f: !F, %keep: i1) {
  stencil.apply(%a = %f : !F, %k = %keep : i1) outs (%f : !F) {
    %x = stencil.access %a[1] : !F
    %some = stencil.store_result %x : !stencil.result<f32>
    %none = stencil.store_result : !stencil.result<f32>
    %r = arith.select %k, %none, %some : !stencil.result<f32>
    stencil.return %r : !stencil.result<f32>
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @a_buffer_that_is_a_field_is_allocated(
// CHECK: %[[F:.+]] = stencil.alloc
// CHECK: stencil.apply({{.+}}) outs (%[[F]] :
// CHECK: return %[[F]]
func.func @a_buffer_that_is_a_field_is_allocated(%f: !F) -> !F {
  %t = stencil.load %f : !F -> !T
  %g = stencil.buffer %t : !T -> !F
  return %g : !F
}
