// RUN: hilt-opt %s --stencil-infer-shapes | FileCheck %s

!F = !stencil.field<[-4,12]xf32>
!T = !stencil.temp<?xf32>

// CHECK-LABEL: @bounds_flow_back_from_stores
// CHECK: stencil.load {{.+}} -> !stencil.temp<[-1,12]xf32>
// CHECK: stencil.load {{.+}} -> !stencil.temp<?xf32>
// CHECK: stencil.apply{{.+}} -> (!stencil.temp<[0,10]xf32>, !stencil.temp<[0,10]xf32>)
func.func @bounds_flow_back_from_stores(%f: !F) {
  %t = stencil.load %f : !F -> !T
  %unused = stencil.load %f : !F -> !T
  %r:2 = stencil.apply(%a = %t : !T) -> (!T, !T) {
    %x = stencil.access %a[-1] : !T
    %y = stencil.access %a[2] : !T
    stencil.return %x, %y : f32, f32
  }
  stencil.store %r#0 to %f(<[0], [4]>) : !T to !F
  stencil.store %r#1 to %f(<[8], [10]>) : !T to !F
  return
}

// CHECK-LABEL: @declared_bounds_grow_but_never_shrink
// CHECK: stencil.load {{.+}} -> !stencil.temp<[-4,8]xf32>
func.func @declared_bounds_grow_but_never_shrink(%f: !F) {
  %t = stencil.load %f : !F -> !stencil.temp<[-4,2]xf32>
  stencil.store %t to %f(<[0], [8]>) : !stencil.temp<[-4,2]xf32> to !F
  return
}

// CHECK-LABEL: @a_combine_cuts_the_range
// CHECK: stencil.load {{.+}} -> !stencil.temp<[0,3]xf32>
// CHECK: stencil.load {{.+}} -> !stencil.temp<[3,8]xf32>
// CHECK: stencil.load {{.+}} -> !stencil.temp<?xf32>
func.func @a_combine_cuts_the_range(%f: !F) {
  %a = stencil.load %f : !F -> !T
  %b = stencil.load %f : !F -> !T
  %c = stencil.load %f : !F -> !T
  %r:2 = stencil.combine 0 at 3 lower = (%a : !T) upper = (%b : !T) upperext = %c : !T : !T, !T
  stencil.store %r#0 to %f(<[0], [8]>) : !T to !F
  stencil.store %r#1 to %f(<[0], [3]>) : !T to !F
  return
}

// The second access is made only at the first point of each tile.
// CHECK-LABEL: @missing_axes_and_tiles
// CHECK: stencil.load {{.+}} -> !stencil.temp<[2,8]xf32>
func.func @missing_axes_and_tiles(%f: !F, %g: !stencil.field<[0,9]x[0,9]xf32>) {
  %t = stencil.load %f : !F -> !T
  %r = stencil.apply(%a = %t : !T) -> (!stencil.temp<?x?xf32>) {
    %x = stencil.access %a[_, 0] : !T
    %y = stencil.access %a[_, 1] : !T
    stencil.return %x, %y unroll <[1, 2]> : f32, f32
  }
  stencil.store %r to %g(<[0, 2], [9, 8]>) : !stencil.temp<?x?xf32> to !stencil.field<[0,9]x[0,9]xf32>
  return
}

// CHECK-LABEL: @a_promise_is_inclusive_and_ends_at_the_field
// CHECK: stencil.load {{.+}} -> !stencil.temp<[-4,9]xf32>
func.func @a_promise_is_inclusive_and_ends_at_the_field(%f: !F) {
  %t = stencil.load %f : !F -> !T
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %i = stencil.index 0 <[0]>
    %x = stencil.dyn_access %a[%i] in <[-100]> : <[1]> : !T
    stencil.return %x : f32
  }
  stencil.store %r to %f(<[0], [8]>) : !T to !F
  return
}
