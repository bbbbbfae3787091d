// RUN: hilt-opt %s --normalize-kernel --split-input-file | FileCheck %s --implicit-check-not=transform.

// CHECK-LABEL: func.func @integers_become_signless(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<4xi8>
// CHECK-NEXT:    %[[E:.+]] = tensor.extract %[[X]]
// CHECK-NEXT:    return %[[E]] : i8
func.func @integers_become_signless(%x: tensor<4xui8>, %i: index) -> i8 {
  %unsigned = tensor.extract %x[%i] : tensor<4xui8>
  %signless = builtin.unrealized_conversion_cast %unsigned : ui8 to i8
  return %signless : i8
}

// CHECK: memref.global constant @table : memref<2xi8> = dense<[1, -1]>
memref.global constant @table : memref<2xui8> = dense<[1, 255]>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @only_a_copy_within_one_buffer_is_staged(
// CHECK:         %[[LOW:.+]] = memref.subview
// CHECK:         %[[HIGH:.+]] = memref.subview
// CHECK-NEXT:    %[[TEMPORARY:.+]] = memref.alloc() : memref<4xf32>
// CHECK-NEXT:    linalg.copy ins(%[[LOW]] : {{.*}}) outs(%[[TEMPORARY]] :
// CHECK-NEXT:    memref.copy %[[TEMPORARY]], %[[HIGH]]
// CHECK-NEXT:    memref.copy %[[LOW]],
func.func @only_a_copy_within_one_buffer_is_staged(%a: memref<6xf32>, %b: memref<4xf32>) {
  %low = memref.subview %a[0] [4] [1] : memref<6xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %a[2] [4] [1] : memref<6xf32> to memref<4xf32, strided<[1], offset: 2>>
  memref.copy %low, %high : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 2>>
  memref.copy %low, %b : memref<4xf32, strided<[1]>> to memref<4xf32>
  return
}

// -----

// CHECK:       memref.global "private" constant @[[GLOBAL:.+]] : memref<2x2xi8> = dense<{{\[}}[1, 2], [3, 4]]>
// CHECK-LABEL: func.func @buffers_get_a_plain_form(
// CHECK-NEXT:    %[[CONSTANT:.+]] = memref.get_global
// CHECK-NEXT:    %[[SPAN:.+]] = memref.alloc() : memref<13xi8>
// CHECK-NEXT:    %[[VIEW:.+]] = memref.reinterpret_cast %[[SPAN]] to offset: [3], sizes: [2, 2], strides: [8, 1]
// CHECK:         memref.copy %[[CONSTANT]], %[[VIEW]]
func.func @buffers_get_a_plain_form() {
  %constant = arith.constant dense<[[1, 2], [3, 4]]> : memref<2x2xi8>
  %strided = memref.alloc() : memref<2x2xi8, strided<[8, 1], offset: 3>>
  %unranked = memref.cast %constant : memref<2x2xi8> to memref<*xi8>
  memref.copy %unranked, %strided : memref<*xi8> to memref<2x2xi8, strided<[8, 1], offset: 3>>
  return
}

// -----

// CHECK-LABEL: func.func @a_scope_frees_its_buffers(
// CHECK-NEXT:    %[[BUFFER:.+]] = memref.alloc()
// CHECK-NEXT:    %[[ELEMENT:.+]] = memref.load
// CHECK-NEXT:    memref.dealloc %[[BUFFER]]
// CHECK-NEXT:    return %[[ELEMENT]]
func.func @a_scope_frees_its_buffers() -> f32 {
  %r = memref.alloca_scope -> f32 {
    %buffer = memref.alloca() : memref<f32>
    %element = memref.load %buffer[] : memref<f32>
    memref.alloca_scope.return %element : f32
  }
  return %r : f32
}
