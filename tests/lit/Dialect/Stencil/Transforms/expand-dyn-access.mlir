// RUN: hilt-opt %s --stencil-expand-dyn-access | FileCheck %s --implicit-check-not=stencil.dyn_access --implicit-check-not=arith.select
// RUN: hilt-opt %s --stencil-expand-dyn-access=max-points=3 | FileCheck %s --check-prefix=POINTS
// RUN: hilt-opt %s --stencil-expand-dyn-access=max-boxes=2 | FileCheck %s --check-prefix=BOXES
// RUN: hilt-opt %s --stencil-expand-dyn-access=max-ops=0 | FileCheck %s --check-prefix=FULL

!F = !stencil.field<[0,8]xf32>
!Plane = !stencil.field<[-1,9]x[-1,9]xf32>
!Ring = !stencil.field<[0,10]x[-1,10]xf32>
!Long = !stencil.field<[0,1000000000]xf32>

// CHECK-LABEL: @selects_go_axis_by_axis(
// CHECK: stencil.apply(%[[A:.+]] = %{{.+}} : !stencil.field<{{.+}}>, %[[I:.+]] = %{{.+}} : index, %[[J:.+]] = %{{.+}} : index)
// CHECK-DAG: %[[ZERO:.+]] = arith.constant 0 : index
// CHECK-DAG: %[[ONE:.+]] = arith.constant 1 : index
// CHECK-DAG: %[[P:.+]] = stencil.index 0 <[0, 0]>
// CHECK-DAG: %[[Q:.+]] = stencil.index 1 <[0, 0]>
// CHECK-DAG: %[[DI:.+]] = arith.subi %[[I]], %[[P]]
// CHECK-DAG: %[[DJ:.+]] = arith.subi %[[J]], %[[Q]]
// CHECK-DAG: %[[NW:.+]] = stencil.access %[[A]][-1, 0]
// CHECK-DAG: %[[NE:.+]] = stencil.access %[[A]][-1, 1]
// CHECK-DAG: %[[SW:.+]] = stencil.access %[[A]][0, 0]
// CHECK-DAG: %[[SE:.+]] = stencil.access %[[A]][0, 1]
// CHECK-DAG: %[[IS_EAST:.+]] = arith.cmpi eq, %[[DJ]], %[[ONE]]
// CHECK-DAG: %[[IS_SOUTH:.+]] = arith.cmpi eq, %[[DI]], %[[ZERO]]
// CHECK-DAG: %[[N:.+]] = arith.select %[[IS_EAST]], %[[NE]], %[[NW]]
// CHECK-DAG: %[[S:.+]] = arith.select %[[IS_EAST]], %[[SE]], %[[SW]]
// CHECK: %[[R:.+]] = arith.select %[[IS_SOUTH]], %[[S]], %[[N]]
// CHECK: stencil.return %[[R]]
// POINTS-LABEL: @selects_go_axis_by_axis(
// POINTS: stencil.dyn_access
// POINTS-LABEL: @a_shifted_index_needs_no_select(
// POINTS-NOT: stencil.dyn_access
// FULL-LABEL: @selects_go_axis_by_axis(
// FULL: stencil.dyn_access
func.func @selects_go_axis_by_axis(%f: !Plane, %g: !Plane, %row: index, %column: index) {
  stencil.apply(%a = %f : !Plane, %i = %row : index, %j = %column : index) outs (%g : !Plane) {
    %x = stencil.dyn_access %a[%i, %j] in <[-1, 0]> : <[0, 1]> : !Plane
    stencil.return %x : f32
  } to <[0, 0], [8, 8]>
  return
}

// It makes the program smaller, so it needs no budget.
// CHECK-LABEL: @a_shifted_index_needs_no_select(
// CHECK: stencil.access %{{.+}}[-2]
// FULL-LABEL: @a_shifted_index_needs_no_select(
// FULL: stencil.access %{{.+}}[-2]
func.func @a_shifted_index_needs_no_select(%f: !Long, %g: !Long) {
  stencil.apply(%a = %f : !Long) outs (%g : !Long) {
    %c3 = arith.constant 3 : index
    %p = stencil.index 0 <[1]>
    %i = arith.subi %p, %c3 : index
    %x = stencil.dyn_access %a[%i] in <[-500]> : <[500]> : !Long
    stencil.return %x : f32
  } to <[2], [1000000000]>
  return
}

// CHECK-LABEL: @nor_does_the_counter_of_a_loop(
// CHECK: stencil.access %{{.+}}[-1]
// CHECK: stencil.access %{{.+}}[0]
// CHECK: stencil.access %{{.+}}[1]
func.func @nor_does_the_counter_of_a_loop(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %first = arith.constant -1 : index
    %end = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %p = stencil.index 0 <[0]>
    %r = scf.for %d = %first to %end step %c1 iter_args(%sum = %zero) -> f32 {
      %i = arith.addi %d, %p : index
      %x = stencil.dyn_access %a[%i] in <[-1]> : <[1]> : !F
      %next = arith.addf %sum, %x : f32
      scf.yield %next : f32
    }
    stencil.return %r : f32
  } to <[1], [7]>
  return
}

// CHECK-LABEL: @a_promise_past_the_field_cuts_the_range(
// CHECK-NOT: stencil.access %{{.+}}[-1]
// CHECK: arith.select
// CHECK: to <[0], [1]>
// CHECK-COUNT-2: arith.select
// CHECK: to <[1], [999999999]>
// CHECK: stencil.access %{{.+}}[-1]
// CHECK: arith.select
// CHECK-NEXT: stencil.return
// CHECK-NEXT: to <[999999999], [1000000000]>
// BOXES-LABEL: @a_promise_past_the_field_cuts_the_range(
// BOXES: stencil.dyn_access
// BOXES-LABEL: @a_periodic_boundary_is_worked_out(
// BOXES-NOT: stencil.dyn_access
func.func @a_promise_past_the_field_cuts_the_range(%f: !Long, %g: !Long, %position: index) {
  stencil.apply(%a = %f : !Long, %i = %position : index) outs (%g : !Long) {
    %x = stencil.dyn_access %a[%i] in <[-1]> : <[1]> : !Long
    stencil.return %x : f32
  } to <[0], [1000000000]>
  return
}

// CHECK-LABEL: @a_periodic_boundary_is_worked_out(
// CHECK: stencil.access %{{.+}}[1]
// CHECK: to <[0], [7]>
// CHECK: stencil.access %{{.+}}[-7]
// CHECK: to <[7], [8]>
func.func @a_periodic_boundary_is_worked_out(%f: !F, %g: !F) {
  %c8 = arith.constant 8 : index
  stencil.apply(%a = %f : !F, %size = %c8 : index) outs (%g : !F) {
    %next = stencil.index 0 <[1]>
    %i = arith.remui %next, %size : index
    %x = stencil.dyn_access %a[%i] in <[-7]> : <[1]> : !F
    stencil.return %x : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @a_far_side_is_copied_next_to_its_reader(
// CHECK-SAME: %[[F:[^:]+]]: !stencil.field
// CHECK: %[[STAGE:.+]] = stencil.alloc : !stencil.field<[9,10]x[-1,9]xf32>
// CHECK: stencil.apply(%{{.+}} = %[[F]] : {{.+}} outs (%[[STAGE]] :
// CHECK-NEXT: stencil.access %{{.+}}[-9, 0]
// CHECK: stencil.access %{{.+}}[1, -1]
// CHECK: to <[0, 0], [9, 10]>
// CHECK: stencil.apply(%{{.+}} = %[[STAGE]] :
// CHECK: stencil.access %{{.+}}[0, -1]
// CHECK: to <[9, 0], [10, 10]>
// BOXES-LABEL: @a_far_side_is_copied_next_to_its_reader(
// FULL-LABEL: @a_far_side_is_copied_next_to_its_reader(
// FULL-NOT: stencil.alloc
// FULL: stencil.dyn_access
func.func @a_far_side_is_copied_next_to_its_reader(%f: !Ring, %g: !Ring) {
  stencil.apply(%a = %f : !Ring) outs (%g : !Ring) {
    %size = arith.constant 10 : index
    %next = stencil.index 0 <[1, 0]>
    %i = arith.remui %next, %size : index
    %j = stencil.index 1 <[0, -1]>
    %x = stencil.dyn_access %a[%i, %j] in <[-9, -1]> : <[1, -1]> : !Ring
    stencil.return %x : f32
  } to <[0, 0], [10, 10]>
  return
}

// CHECK-LABEL: @a_guarded_access_stays_in_its_field(
// CHECK-NOT: stencil.access
// CHECK: to <[0], [1]>
// CHECK: stencil.access %{{.+}}[-1]
// CHECK: to <[1], [8]>
func.func @a_guarded_access_stays_in_its_field(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1.0 : f32
    %i = stencil.index 0 <[-1]>
    %inside = arith.cmpi sge, %i, %c0 : index
    %r = scf.if %inside -> f32 {
      %x = stencil.dyn_access %a[%i] in <[-1]> : <[-1]> : !F
      scf.yield %x : f32
    } else {
      scf.yield %one : f32
    }
    stencil.return %r : f32
  } to <[0], [8]>
  return
}
