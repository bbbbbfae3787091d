// RUN: hilt-opt %s --stencil-isolate-far-taps --stencil-isolate-far-taps | FileCheck %s

!f = !stencil.field<[-2,130]xf32>

// CHECK-LABEL: func.func @a_periodic_boundary_reads_one_thin_copy(
// CHECK-SAME:      %[[IN:[^:]+]]:
// CHECK-NEXT:    %[[SLAB:.+]] = stencil.alloc : !stencil.field<[126,129]xf32>
// CHECK-NEXT:    stencil.apply(%{{.+}} = %[[IN]] : {{.+}} outs (%[[SLAB]] :
// CHECK-NEXT:      stencil.access %{{.+}}[0]
// CHECK:         } to <[126], [129]>
// CHECK-NEXT:    stencil.apply(%[[NEAR:[^ ]+]] = %[[IN]] : {{[^ ]+}} %[[FAR:[^ ]+]] = %[[SLAB]] :
// CHECK-NEXT:      stencil.access %[[NEAR]][2]
// CHECK-NEXT:      stencil.access %[[FAR]][128]
// CHECK-NEXT:      stencil.access %[[FAR]][129]
func.func @a_periodic_boundary_reads_one_thin_copy(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %near = stencil.access %u[2] : !f
    %far = stencil.access %u[128] : !f
    %further = stencil.access %u[129] : !f
    %sum = math.fma %near, %far, %further : f32
    stencil.return %sum : f32
  } to <[-2], [0]>
  return
}

// CHECK-LABEL: func.func @a_range_as_thick_as_its_reach_is_no_slab(
// CHECK-NOT:     stencil.alloc
func.func @a_range_as_thick_as_its_reach_is_no_slab(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %far = stencil.access %u[40] : !f
    stencil.return %far : f32
  } to <[0], [40]>
  return
}
