// RUN: hilt-opt %s --stencil-distribute='columns=2 rows=1' | FileCheck %s

!f = !stencil.field<[-4,12]xf32>

// CHECK-LABEL: func.func @the_loop_rotates_blocks(
// CHECK-SAME:      %[[A:[^:]+]]: {{[^ ]+}} %[[B:[^:]+]]:
// CHECK:         device.launch 2 by 1
// CHECK:           %[[BLOCK_A:.+]] = halo.block #{{.+}} window <[-2], [8]> ghosts [2] [0]
// CHECK-NEXT:      %[[BLOCK_B:.+]] = halo.block #{{.+}} window <[-2], [8]> ghosts [2] [0]
// CHECK-NEXT:      halo.load %[[A]] to %[[BLOCK_A]] on <[-2], [6]>
// CHECK-NEXT:      halo.load %[[B]] to %[[BLOCK_B]] on <[-2], [6]>
// CHECK-NEXT:      scf.for {{.+}} iter_args(%{{.+}} = %[[BLOCK_A]], %{{.+}} = %[[BLOCK_B]])
// CHECK-NEXT:        stencil.apply
// CHECK:           halo.store %[[BLOCK_A]] to %[[A]] on <[0], [8]>
// CHECK-NEXT:      halo.store %[[BLOCK_B]] to %[[B]] on <[0], [8]>
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @the_loop_rotates_blocks(%a: !f, %b: !f) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 1000 : index
  %r:2 = scf.for %t = %c0 to %steps step %c1 iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %west = stencil.access %u[-2] : !f
      stencil.return %west : f32
    } to <[0], [8]>
    scf.yield %new, %old : !f, !f
  }
  return
}

// CHECK-LABEL: func.func @one_step_loads_one_field_and_stores_the_other(
// CHECK-SAME:      %[[A:[^:]+]]: {{[^ ]+}} %[[B:[^:]+]]:
// CHECK:           halo.load %[[A]]
// CHECK-NEXT:      scf.for
// CHECK:           scf.yield
// CHECK-NEXT:      }
// CHECK-NEXT:      halo.store %{{.+}} to %[[B]]
// CHECK-NEXT:    }
func.func @one_step_loads_one_field_and_stores_the_other(%a: !f, %b: !f) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %t = %c0 to %c1 step %c1 iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %west = stencil.access %u[-2] : !f
      stencil.return %west : f32
    } to <[0], [8]>
    scf.yield %new, %old : !f, !f
  }
  return
}

// A loop without applies stays behind, to say which field is returned.
// CHECK-LABEL: func.func @an_unknown_trip_count_guards_the_stores(
// CHECK-SAME:      %[[A:[^:]+]]: {{[^ ]+}} %[[B:[^:]+]]: {{[^ ]+}} %[[STEPS:[^:]+]]:
// CHECK:           %[[SECOND:.+]] = arith.cmpi ugt, %[[STEPS]], %c1
// CHECK-NEXT:      %[[TWO:.+]] = arith.andi %{{.+}}, %[[SECOND]]
// CHECK-NEXT:      scf.if %[[TWO]]
// CHECK-NEXT:        halo.store %{{.+}} to %[[A]]
// CHECK:           %[[ONE:.+]] = arith.cmpi sgt, %[[STEPS]], %c0
// CHECK-NEXT:      scf.if %[[ONE]]
// CHECK-NEXT:        halo.store %{{.+}} to %[[B]]
// CHECK:         %[[NAMES:.+]]:2 = scf.for
// CHECK-NEXT:      scf.yield
// CHECK:         return %[[NAMES]]#0
func.func @an_unknown_trip_count_guards_the_stores(%a: !f, %b: !f, %steps: index) -> !f {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %t = %c0 to %steps step %c1 iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply(%u = %old : !f) outs (%new : !f) {
      %west = stencil.access %u[-2] : !f
      stencil.return %west : f32
    } to <[0], [8]>
    scf.yield %new, %old : !f, !f
  }
  return %r#0 : !f
}

// CHECK-LABEL: func.func @a_temporary_never_leaves_the_tiles(
// CHECK-SAME:      %[[A:[^:]+]]:
// CHECK:           halo.load %[[A]]
// CHECK-NEXT:      scf.for
// CHECK-NOT:       halo.store
// CHECK:           halo.store %{{.+}} to %[[A]]
// CHECK-NEXT:    }
func.func @a_temporary_never_leaves_the_tiles(%a: !f) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 5 : index
  %temporary = stencil.alloc : !f
  scf.for %t = %c0 to %steps step %c1 {
    stencil.apply(%u = %a : !f) outs (%temporary : !f) {
      %west = stencil.access %u[-1] : !f
      stencil.return %west : f32
    } to <[0], [8]>
    stencil.apply(%u = %temporary : !f) outs (%a : !f) {
      %centre = stencil.access %u[0] : !f
      stencil.return %centre : f32
    } to <[0], [8]>
  }
  return
}

// CHECK-LABEL: func.func @a_weighted_sum_needs_no_ghosts(
// CHECK:           halo.block #{{.+}} window <[1], [9]> ghosts [0] [0]
// CHECK-NEXT:      halo.block #{{.+}} window <[0], [8]> ghosts [0] [0]
// CHECK-NEXT:      halo.load
// CHECK-NEXT:      stencil.apply
func.func @a_weighted_sum_needs_no_ghosts(%a: !f, %b: !f, %unread: !f, %k: f32) {
  stencil.apply(%u = %a : !f, %v = %unread : !f, %w = %k : f32) outs (%b : !f) {
    %east = stencil.access %u[1] : !f
    %sum = math.fma %w, %east, %w : f32
    stencil.return %sum : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @a_field_that_no_step_writes_is_loaded_with_its_ghosts(
// CHECK:           halo.block #{{.+}} window <[1], [9]> ghosts [0] [1] read_only :
// CHECK-NEXT:      halo.block #{{.+}} window <[0], [8]> ghosts [0] [0] :
func.func @a_field_that_no_step_writes_is_loaded_with_its_ghosts(%a: !f, %b: !f, %n: index, %end: index, %k: f32) {
  scf.for %t = %n to %end step %n {
    stencil.apply(%u = %a : !f, %w = %k : f32) outs (%b : !f) {
      %east = stencil.access %u[1] : !f
      %sum = math.fma %w, %east, %w : f32
      stencil.return %sum : f32
    } to <[0], [8]>
  }
  return
}

// CHECK-LABEL: func.func @a_line_has_a_block_for_each_way_that_it_lies(
// CHECK-SAME:      %[[LINE:[^:]+]]:
// CHECK:           %[[COLUMN:.+]] = halo.block #{{.+}} window <[1], [9]> ghosts {{.+}} read_only along [0]
// CHECK-NEXT:      %[[ROW:.+]] = halo.block #{{.+}} window <[0], [6]> ghosts [0] [0] read_only along [1]
// CHECK:           halo.load %[[LINE]] to %[[COLUMN]] on <[1], [9]>
// CHECK-NEXT:      halo.load %[[LINE]] to %[[ROW]] on <[0], [6]>
// CHECK-NEXT:      stencil.apply(%[[U:[^ ]+]] = %[[COLUMN]] : {{[^ ]+}} %[[V:[^ ]+]] = %[[ROW]] :
// CHECK-NEXT:        stencil.access %[[U]][1, _]
// CHECK-NEXT:        stencil.access %[[V]][_, 0]
!plane = !stencil.field<[0,8]x[0,6]xf32>
func.func @a_line_has_a_block_for_each_way_that_it_lies(%line: !f, %out: !plane) {
  stencil.apply(%u = %line : !f) outs (%out : !plane) {
    %x = stencil.access %u[1, _] : !f
    %y = stencil.access %u[_, 0] : !f
    %product = arith.mulf %x, %y : f32
    stencil.return %product : f32
  } to <[0, 0], [8, 6]>
  return
}
