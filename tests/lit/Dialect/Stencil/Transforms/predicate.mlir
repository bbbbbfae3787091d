// RUN: hilt-opt %s --stencil-predicate | FileCheck %s --implicit-check-not=scf. --implicit-check-not=store_result

!F = !stencil.field<[-1,9]xf32>
!I = !stencil.field<[-1,9]xi32>
!R = !stencil.result<f32>

// CHECK-LABEL: @nested_branches_become_selects(
// CHECK: stencil.apply({{.+}}, %[[OUTER:.+]] = %{{.+}} : i1, %[[INNER:.+]] = %{{.+}} : i1)
// CHECK-DAG: %[[WEST:.+]] = stencil.access %{{.+}}[-1]
// CHECK-DAG: %[[EAST:.+]] = stencil.access %{{.+}}[1]
// CHECK-DAG: %[[ROOT:.+]] = math.sqrt %[[WEST]]
// CHECK: %[[THEN:.+]] = arith.select %[[INNER]], %[[ROOT]], %[[EAST]]
// CHECK: %[[R:.+]] = arith.select %[[OUTER]], %[[THEN]], %[[WEST]]
// CHECK: stencil.return %[[R]] : f32
func.func @nested_branches_become_selects(%f: !F, %g: !F, %c: i1, %d: i1) {
  stencil.apply(%a = %f : !F, %outer = %c : i1, %inner = %d : i1) outs (%g : !F) {
    %west = stencil.access %a[-1] : !F
    %r = scf.if %outer -> f32 {
      %s = scf.if %inner -> f32 {
        %root = math.sqrt %west : f32
        scf.yield %root : f32
      } else {
        %east = stencil.access %a[1] : !F
        scf.yield %east : f32
      }
      scf.yield %s : f32
    } else {
      scf.yield %west : f32
    }
    stencil.return %r : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @a_divisor_is_one_where_its_side_is_not_taken(
// CHECK: stencil.apply({{.+}}, %[[C:.+]] = %{{.+}} : i1)
// CHECK-DAG: %[[ONE:.+]] = arith.constant 1 : i32
// CHECK-DAG: %[[SEVEN:.+]] = arith.constant 7 : i32
// CHECK-DAG: %[[X:.+]] = stencil.access %{{.+}}[0]
// CHECK-DAG: %[[Y:.+]] = stencil.access %{{.+}}[1]
// CHECK: %[[IF_TRUE:.+]] = arith.select %[[C]], %[[Y]], %[[ONE]]
// CHECK: %[[Q:.+]] = arith.floordivsi %[[X]], %[[IF_TRUE]]
// CHECK: arith.divsi %[[Q]], %[[SEVEN]]
// CHECK: %[[IF_FALSE:.+]] = arith.select %[[C]], %[[ONE]], %[[X]]
// CHECK: arith.remui %[[Y]], %[[IF_FALSE]]
func.func @a_divisor_is_one_where_its_side_is_not_taken(%f: !I, %g: !I, %flag: i1) {
  stencil.apply(%a = %f : !I, %c = %flag : i1) outs (%g : !I) {
    %x = stencil.access %a[0] : !I
    %y = stencil.access %a[1] : !I
    %r = scf.if %c -> i32 {
      %seven = arith.constant 7 : i32
      %q = arith.floordivsi %x, %y : i32
      %safe = arith.divsi %q, %seven : i32
      scf.yield %safe : i32
    } else {
      %q = arith.remui %y, %x : i32
      scf.yield %q : i32
    }
    stencil.return %r : i32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @a_switch_compares_with_each_label(
// CHECK-DAG: %[[TWO:.+]] = arith.constant 2 : index
// CHECK-DAG: %[[FIVE:.+]] = arith.constant 5 : index
// CHECK-DAG: %[[P:.+]] = stencil.index
// CHECK-DAG: %[[IS_TWO:.+]] = arith.cmpi eq, %[[P]], %[[TWO]]
// CHECK-DAG: %[[IS_FIVE:.+]] = arith.cmpi eq, %[[P]], %[[FIVE]]
// CHECK-DAG: %[[WEST:.+]] = stencil.access %{{.+}}[-1]
// CHECK-DAG: %[[EAST:.+]] = stencil.access %{{.+}}[1]
// CHECK-DAG: %[[CENTRE:.+]] = stencil.access %{{.+}}[0]
// CHECK-DAG: %[[FIRST:.+]] = arith.select %[[IS_TWO]], %[[WEST]], %[[CENTRE]]
// CHECK: %[[R:.+]] = arith.select %[[IS_FIVE]], %[[EAST]], %[[FIRST]]
// CHECK: stencil.return %[[R]]
func.func @a_switch_compares_with_each_label(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %p = stencil.index 0 <[0]>
    %r = scf.index_switch %p -> f32
    case 2 {
      %west = stencil.access %a[-1] : !F
      scf.yield %west : f32
    }
    case 5 {
      %east = stencil.access %a[1] : !F
      scf.yield %east : f32
    }
    default {
      %centre = stencil.access %a[0] : !F
      scf.yield %centre : f32
    }
    stencil.return %r : f32
  } to <[0], [8]>
  return
}

// The inner loop has 0, 1 and 2 trips.
// CHECK-LABEL: @loops_are_unrolled_from_the_outside(
// CHECK-COUNT-3: math.sqrt
// CHECK-NOT: math.sqrt
func.func @loops_are_unrolled_from_the_outside(%f: !F, %g: !F) {
  %c3 = arith.constant 3 : index
  stencil.apply(%a = %f : !F, %n = %c3 : index) outs (%g : !F) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %x = stencil.access %a[0] : !F
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> f32 {
      %s = scf.for %j = %c0 to %i step %c1 iter_args(%z = %y) -> f32 {
        %root = math.sqrt %z : f32
        scf.yield %root : f32
      }
      scf.yield %s : f32
    }
    stencil.return %r : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @an_absent_element_is_the_old_value(
// CHECK-SAME: %[[G:[^:]+]]: !stencil.field
// CHECK: stencil.apply(%[[X:.+]] = %{{.+}} : f32, %[[C:.+]] = %{{.+}} : i1, %[[OLD:.+]] = %[[G]] : {{.+}}) outs (%[[G]] : {{[^,]+,[^,]+}}) {
// CHECK: %[[KEPT:.+]] = stencil.access %[[OLD]][0]
// CHECK: %[[R:.+]] = arith.select %[[C]], %[[X]], %[[KEPT]] : f32
// CHECK: stencil.return %[[R]] : f32
func.func @an_absent_element_is_the_old_value(%g: !F, %never: !F, %value: f32, %flag: i1) {
  stencil.apply(%x = %value : f32, %c = %flag : i1) outs (%never : !F, %g : !F) {
    %none = stencil.store_result : !R
    %r:2 = scf.if %c -> (!R, !R) {
      %nothing = stencil.store_result : !R
      %some = stencil.store_result %x : !R
      scf.yield %nothing, %some : !R, !R
    } else {
      scf.yield %none, %none : !R, !R
    }
    stencil.return %r#0, %r#1 : !R, !R
  } to <[0], [8]>
  return
}

// CHECK-LABEL: @an_apply_that_writes_nothing_goes(
// CHECK-NEXT: return
func.func @an_apply_that_writes_nothing_goes(%g: !F) {
  stencil.apply() outs (%g : !F) {
    %none = stencil.store_result : !R
    stencil.return %none : !R
  } to <[0], [8]>
  return
}
