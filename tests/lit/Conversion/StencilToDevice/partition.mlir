// RUN: hilt-opt %s --stencil-distribute='columns=4 rows=4 vector-width=4' \
// RUN:   --split-input-file --mlir-print-local-scope | FileCheck %s
// RUN: not hilt-opt %s --stencil-distribute=rows=0 --split-input-file 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OPTIONS

// OPTIONS: error: the option 'rows' must be at least 1

// CHECK-LABEL: func.func @columns_stay_whole(
// CHECK:         device.launch 4 by 4
// CHECK:         axes = [0, 1], tiles = [4, 4]
!f = !stencil.field<[-1,33]x[-1,33]x[-1,65]xf32>
func.func @columns_stay_whole(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %x = stencil.access %u[1, 0, 0] : !f
    %y = stencil.access %u[0, 1, 0] : !f
    %z = stencil.access %u[0, 0, 1] : !f
    %xy = arith.addf %x, %y : f32
    %sum = arith.addf %xy, %z : f32
    stencil.return %sum : f32
  } to <[0, 0, 0], [32, 32, 64]>
  return
}

// -----

// CHECK-LABEL: func.func @a_line_winds_through_the_mesh(
// CHECK:         axes = [0, 0], tiles = [4, 4]
!f = !stencil.field<[0,101]xf32>
func.func @a_line_winds_through_the_mesh(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %east = stencil.access %u[1] : !f
    stencil.return %east : f32
  } to <[0], [100]>
  return
}

// -----

// CHECK-LABEL: func.func @no_cell_is_thinner_than_the_radius(
// CHECK:         device.launch 2 by 3
!f = !stencil.field<[0,115]xf32>
func.func @no_cell_is_thinner_than_the_radius(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %east = stencil.access %u[15] : !f
    stencil.return %east : f32
  } to <[0], [100]>
  return
}

// -----

// CHECK-LABEL: func.func @a_small_domain_leaves_tiles_idle(
// CHECK:         device.launch 1 by 3
!f = !stencil.field<[0,4]xf32>
func.func @a_small_domain_leaves_tiles_idle(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %east = stencil.access %u[1] : !f
    stencil.return %east : f32
  } to <[0], [3]>
  return
}

// -----

// CHECK-LABEL: func.func @only_one_axis_of_a_diagonal_is_cut(
// CHECK:         axes = [0, 0], tiles = [1, 4]
!f = !stencil.field<[0,5]x[0,5]xf32>
func.func @only_one_axis_of_a_diagonal_is_cut(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %corner = stencil.access %u[1, 1] : !f
    stencil.return %corner : f32
  } to <[0, 0], [4, 4]>
  return
}
