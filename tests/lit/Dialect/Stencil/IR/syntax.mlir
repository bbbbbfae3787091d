// RUN: hilt-opt %s | FileCheck %s
// RUN: hilt-opt %s | hilt-opt --mlir-print-op-generic | hilt-opt | FileCheck %s

!F = !stencil.field<[-1,9]xf32>
!T = !stencil.temp<?xf32>

// CHECK-LABEL: func.func private @types(
// CHECK-SAME: !stencil.field<[-4,8]x[0,2]xf32>, !stencil.temp<?x?x?xindex>,
// CHECK-SAME: !stencil.temp<[0,4]xtensor<8xf32>>, !stencil.result<i32>)
func.func private @types(!stencil.field<[-4, 8] x [0, 2] x f32>, !stencil.temp<?x?x?xindex>,
                         !stencil.temp<[0,4]xtensor<8xf32>>, !stencil.result<i32>)

// CHECK-LABEL: func.func @fields(
// CHECK: stencil.alloc : !stencil.field<[-1,9]xf32>
// CHECK: stencil.cast %{{.+}} : !stencil.field<?xf32> -> !stencil.field<[-1,9]xf32>
// CHECK: %[[F:.+]] = stencil.external_load %[[M:.+]] : memref<10xf32> -> !stencil.field<[-1,9]xf32>
// CHECK: stencil.external_load %{{.+}} : !llvm.ptr -> memref<10xf32>
// CHECK: stencil.external_store %[[F]] to %[[M]] : !stencil.field<[-1,9]xf32> to memref<10xf32>
// CHECK: %[[T:.+]] = stencil.load %[[F]] : !stencil.field<[-1,9]xf32> -> !stencil.temp<?xf32>
// CHECK: stencil.store %[[T]] to %[[F]](<[0], [8]>) : !stencil.temp<?xf32> to
func.func @fields(%open: !stencil.field<?xf32>, %m: memref<10xf32>, %pointer: !llvm.ptr) {
  %new = stencil.alloc : !F
  %cast = stencil.cast %open : !stencil.field<?xf32> -> !F
  %f = stencil.external_load %m : memref<10xf32> -> !F
  %view = stencil.external_load %pointer : !llvm.ptr -> memref<10xf32>
  stencil.external_store %f to %m : !F to memref<10xf32>
  %t = stencil.load %f : !F -> !T
  stencil.store %t to %f (<[0], [8]>) : !T to !F
  return
}

// CHECK-LABEL: func.func @value_form(
// CHECK: stencil.apply(%[[A:.+]] = %{{.+}} : !stencil.temp<?xf32>, %[[B:.+]] = %{{.+}} : !stencil.temp<?x?xf32>)
// CHECK-SAME: -> (!stencil.temp<?x?xf32>) attributes {note} {
// CHECK: %[[X:.+]] = stencil.access %[[A]][_, 2] : !stencil.temp<?xf32>
// CHECK: %[[I:.+]] = stencil.index 1 <[0, 3]>
// CHECK: stencil.dyn_access %[[B]][%[[I]], %[[I]]] in <[-1, 0]> : <[1, 0]> : !stencil.temp<?x?xf32>
// CHECK: stencil.reduce %[[X]] init %[[X]] {
// CHECK:   stencil.yield %{{.+}} : f32
// CHECK: %[[SOME:.+]] = stencil.store_result %{{.+}} : !stencil.result<f32>
// CHECK: %[[NONE:.+]] = stencil.store_result : !stencil.result<f32>
// CHECK: stencil.return %[[SOME]], %[[NONE]] unroll <[1, 2]> : !stencil.result<f32>, !stencil.result<f32>
// CHECK: } to <[0, 0], [4, 4]>
func.func @value_form(%row: !T, %plane: !stencil.temp<?x?xf32>) {
  %r = stencil.apply (%a = %row : !T, %b = %plane : !stencil.temp<?x?xf32>)
      -> (!stencil.temp<?x?xf32>) attributes {note} {
    %x = stencil.access %a [_,2] : !T
    %i = stencil.index 1 <[0, 3]>
    %y = stencil.dyn_access %b[%i, %i] in <[-1, 0]> : <[1, 0]> : !stencil.temp<?x?xf32>
    stencil.reduce %x init %x {
    ^bb0(%sum: f32, %term: f32):
      stencil.yield %sum : f32
    } : f32
    %some = stencil.store_result %y : !stencil.result<f32>
    %none = stencil.store_result : !stencil.result<f32>
    stencil.return %some, %none unroll <[1, 2]> : !stencil.result<f32>, !stencil.result<f32>
  } to <[0, 0], [4, 4]>
  return
}

// CHECK-LABEL: func.func @buffer_form(
// CHECK: stencil.apply(%{{.+}} = %{{.+}} : !stencil.field<[-1,9]xf32>) outs (%{{.+}} : !stencil.field<[-1,9]xf32>) {
// CHECK: } to <[0], [8]>
func.func @buffer_form(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %x = stencil.access %a[-1] : !F
    stencil.return %x : f32
  } to <[0], [8]>
  return
}

// CHECK-LABEL: func.func @combine(
// CHECK: %[[R:.+]]:4 = stencil.combine 0 at -5 lower = (%[[T:[^,]+]], %[[T]] : {{[^)]+}}) upper = ({{[^)]+}})
// CHECK-SAME: lowerext = %[[T]] : !stencil.temp<?xf32> upperext = %[[T]] : !stencil.temp<?xf32> :
// CHECK: stencil.buffer %[[R]]#0 : !stencil.temp<?xf32> -> !stencil.temp<?xf32>
// CHECK: stencil.buffer %[[T]] : !stencil.temp<?xf32> -> !stencil.field<[-1,9]xf32>
func.func @combine(%t: !T) {
  %r:4 = stencil.combine 0 at -5 lower = (%t, %t : !T, !T) upper = (%t, %t : !T, !T)
      lowerext = %t : !T upperext = %t : !T : !T, !T, !T, !T
  %u = stencil.buffer %r#0 : !T -> !T
  %f = stencil.buffer %t : !T -> !F
  return
}

// CHECK-LABEL: func.func @combine_without_pairs(
// CHECK: stencil.combine 0 at 3 lower = ( : ) upper = ( : ) upperext = %{{.+}} : !stencil.temp<?xf32> : !stencil.temp<?xf32>
// CHECK-NEXT: stencil.combine 0 at 4 lower = ( : ) upper = ( : ) :
// CHECK-NEXT: return
func.func @combine_without_pairs(%t: !T) {
  %r = stencil.combine 0 at 3 lower = ( : ) upper = ( : ) upperext = %t : !T : !T
  stencil.combine 0 at 4 lower = ( : ) upper = ( : ) :
  return
}

// xDSL keeps most data in plain attributes, where MLIR would print properties.
// CHECK-LABEL: func.func @generic_form_of_xdsl(
// CHECK: stencil.access %{{.+}}[1] :
// CHECK: stencil.index 0 <[2]>
// CHECK: stencil.combine 0 at 3 lower =
// CHECK: stencil.store {{.+}}(<[0], [8]>)
func.func @generic_form_of_xdsl(%t: !T, %f: !F) attributes {"stencil.program"} {
  %0 = "stencil.apply"(%t) <{"operandSegmentSizes" = array<i32: 1, 0>}> ({
  ^0(%a : !T):
    %0 = "stencil.access"(%a) {"offset" = #stencil.index<[1]>, offset_mapping = #stencil.index<[0]>} : (!T) -> f32
    %1 = "stencil.index"() {dim = 0 : index, offset = #stencil.index<[2]>} : () -> index
    "stencil.return"(%0) : (f32) -> ()
  }) : (!T) -> !T
  %1 = "stencil.combine"(%0, %t) {dim = 0 : index, index = 3 : index,
      operandSegmentSizes = array<i32: 1, 1, 0, 0>} : (!T, !T) -> !T
  "stencil.store"(%1, %f) {"bounds" = #stencil.bounds<[0], [8]>} : (!T, !F) -> ()
  func.return
}
