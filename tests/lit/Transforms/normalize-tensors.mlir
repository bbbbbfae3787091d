// RUN: hilt-opt %s --normalize-tensors | FileCheck %s

// CHECK-LABEL: func.func @only_a_pad_that_may_fail_is_cut_into_faces(
// CHECK:         tensor.insert_slice %{{.+}}[1, 0] [4, 4] [1, 1]
// CHECK:         tensor.insert_slice %{{.+}}[0, 0] [1, 6] [1, 1]
// CHECK:         tensor.insert_slice %{{.+}}[1, 4] [4, 2] [1, 1]
// CHECK-NEXT:    tensor.pad
func.func @only_a_pad_that_may_fail_is_cut_into_faces(%x: tensor<4x4xindex>) {
  %risky = tensor.pad %x low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %quotient = arith.divsi %i, %j : index
    tensor.yield %quotient : index
  } : tensor<4x4xindex> to tensor<5x6xindex>
  %safe = tensor.pad %x low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<4x4xindex> to tensor<5x6xindex>
  return
}

// CHECK-LABEL: func.func @only_open_shapes_need_a_branch(
// CHECK-NEXT:    scf.if %{{.+}} -> (tensor<?xf32>)
// CHECK:         arith.select {{.*}} : tensor<4xf32>
func.func @only_open_shapes_need_a_branch(%p: i1, %a: tensor<?xf32>, %b: tensor<4xf32>) {
  %open = arith.select %p, %a, %a : tensor<?xf32>
  %fixed = arith.select %p, %b, %b : tensor<4xf32>
  return
}

// CHECK-LABEL: func.func @only_a_partial_write_moves_to_buffers(
// CHECK:         %[[COPY:.+]] = memref.alloc() : memref<2x4xf32>
// CHECK:         linalg.generic {{.*}} outs(%[[COPY]] :
// CHECK:         bufferization.to_tensor %[[COPY]] restrict writable
// CHECK:         linalg.generic {{.*}} outs(%{{.+}} : tensor<1x4xf32>)
#first_row = {indexing_maps = [affine_map<(i) -> (0, i)>], iterator_types = ["parallel"]}
func.func @only_a_partial_write_moves_to_buffers(%v: f32, %two: tensor<2x4xf32>, %one: tensor<1x4xf32>) {
  %part = linalg.generic #first_row outs(%two : tensor<2x4xf32>) {
  ^bb0(%old: f32):
    linalg.yield %v : f32
  } -> tensor<2x4xf32>
  %all = linalg.generic #first_row outs(%one : tensor<1x4xf32>) {
  ^bb0(%old: f32):
    linalg.yield %v : f32
  } -> tensor<1x4xf32>
  return
}

// CHECK-LABEL: func.func @ops_get_forms_that_bufferize(
// CHECK-SAME:    %[[M:[^:]+]]: memref<4xf32>
// CHECK:         linalg.copy ins(%[[M]] : {{.*}}) outs(%[[COPY:.+]] : memref<4xf32>)
// CHECK-NEXT:    %[[T:.+]] = bufferization.to_tensor %[[COPY]] restrict
// CHECK-NEXT:    arith.bitcast %[[T]]
// CHECK-NEXT:    linalg.copy ins(%[[T]] :
// CHECK:         %[[SOFT:.+]] = linalg.softmax {{.*}} -> tensor<4xf32>
// CHECK-NEXT:    bufferization.materialize_in_destination %[[SOFT]] in writable %[[M]]
func.func @ops_get_forms_that_bufferize(%m: memref<4xf32>, %d: tensor<4xf32>) {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %bits = tensor.bitcast %t : tensor<4xf32> to tensor<4xi32>
  %r = bufferization.materialize_in_destination %t in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  linalg.softmax dimension(0) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// CHECK-LABEL: func.func @only_a_destination_stays_writable(
// CHECK-NEXT:    bufferization.to_tensor %{{.+}} restrict :
// CHECK-NEXT:    bufferization.to_tensor %{{.+}} restrict writable :
func.func @only_a_destination_stays_writable(%a: memref<4xf32>, %b: memref<4xf32>) {
  %x = bufferization.to_tensor %a restrict writable : memref<4xf32> to tensor<4xf32>
  %y = bufferization.to_tensor %b restrict writable : memref<4xf32> to tensor<4xf32>
  bufferization.materialize_in_destination %x in writable %b : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}
