// None of these applies can become straight-line code, so no pass changes them.
// RUN: hilt-opt %s -o %t.before
// RUN: hilt-opt %s --stencil-split-tiles --stencil-expand-dyn-access --stencil-predicate -o %t.after
// RUN: diff %t.before %t.after

!F = !stencil.field<[-200,200]xi32>
!Wide = !stencil.field<[0,8]xi64>
!T = !stencil.temp<[0,8]xi32>

func.func @effect_in_a_branch(%g: !F, %flag: i1) {
  stencil.apply(%c = %flag : i1) outs (%g : !F) {
    %zero = arith.constant 0 : i32
    scf.if %c {
      cf.assert %c, "taken"
    }
    stencil.return %zero : i32
  } to <[0], [8]>
  return
}

func.func @effect_once_for_each_tile(%g: !F, %flag: i1) {
  stencil.apply(%c = %flag : i1) outs (%g : !F) {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    cf.assert %c, "tile"
    stencil.return %zero, %one unroll <[2]> : i32, i32
  } to <[0], [8]>
  return
}

func.func @trips_that_are_not_constant(%f: !F, %g: !F, %trips: index) {
  stencil.apply(%a = %f : !F, %n = %trips : index) outs (%g : !F) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %p = stencil.index 0 <[0]>
    %x = stencil.dyn_access %a[%p] in <[0]> : <[0]> : !F
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> i32 {
      %square = arith.muli %y, %y : i32
      scf.yield %square : i32
    }
    stencil.return %r : i32
  } to <[0], [8]>
  return
}

func.func @trips_beyond_the_budget_and_beyond_a_draft(%f: !F, %g: !F) {
  %many = arith.constant 2000 : index
  %huge = arith.constant 9223372036854775807 : index
  stencil.apply(%a = %f : !F, %n = %many : index) outs (%g : !F) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = stencil.access %a[0] : !F
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> i32 {
      %square = arith.muli %y, %y : i32
      scf.yield %square : i32
    }
    stencil.return %r : i32
  } to <[0], [8]>
  stencil.apply(%a = %f : !F, %n = %huge : index) outs (%g : !F) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = stencil.access %a[0] : !F
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> i32 {
      %square = arith.muli %y, %y : i32
      scf.yield %square : i32
    }
    stencil.return %r : i32
  } to <[0], [8]>
  return
}

func.func @promise_of_126_points_in_a_branch(%f: !F, %g: !F, %flag: i1, %position: index) {
  stencil.apply(%a = %f : !F, %c = %flag : i1, %i = %position : index) outs (%g : !F) {
    %zero = arith.constant 0 : i32
    %r = scf.if %c -> i32 {
      %x = stencil.dyn_access %a[%i] in <[-63]> : <[62]> : !F
      scf.yield %x : i32
    } else {
      scf.yield %zero : i32
    }
    stencil.return %r : i32
  } to <[0], [8]>
  return
}

func.func @mirror_with_another_offset_at_each_point(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %last = arith.constant -1 : index
    %p = stencil.index 0 <[0]>
    %i = arith.subi %last, %p : index
    %x = stencil.dyn_access %a[%i] in <[-400]> : <[400]> : !F
    stencil.return %x : i32
  } to <[-200], [200]>
  return
}

func.func @field_that_the_mesh_does_not_take(%g: !Wide) {
  stencil.apply() outs (%g : !Wide) {
    %none = stencil.store_result : !stencil.result<i64>
    stencil.return %none : !stencil.result<i64>
  } to <[0], [8]>
  return
}

func.func @value_form() {
  %t = stencil.apply() -> (!T) {
    %none = stencil.store_result : !stencil.result<i32>
    stencil.return %none : !stencil.result<i32>
  }
  return
}
