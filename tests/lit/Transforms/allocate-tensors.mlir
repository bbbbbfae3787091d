// RUN: hilt-opt %s --allocate-tensors=memory-space=#device.scratchpad --one-shot-bufferize --cse --canonicalize \
// RUN:   | FileCheck %s -DSPACE=', #device.scratchpad' --implicit-check-not=memref.alloc
// RUN: hilt-opt %s --allocate-tensors=memory-space=3 --one-shot-bufferize --cse --canonicalize \
// RUN:   | FileCheck %s -DSPACE=', 3' --implicit-check-not=memref.alloc
// RUN: not hilt-opt %s --allocate-tensors=memory-space=i32 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: expected an integer, a string or #device.scratchpad as the memory space, but got 'i32'

// CHECK-LABEL: func.func @constant_pad(
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<7xf32[[SPACE]]>
// CHECK:         linalg.fill {{.*}} outs(%[[BUFFER]] :
// CHECK:         %[[INSIDE:.+]] = memref.subview %[[BUFFER]][1] [4] [1]
// CHECK:         memref.copy %{{.+}}, %[[INSIDE]]
func.func @constant_pad(%x: tensor<4xf32>) -> tensor<7xf32> {
  %r = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    %zero = arith.constant 0.0 : f32
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}

// CHECK-LABEL: func.func @invariant_pad_of_open_size(
// CHECK-SAME:    %[[LOW:[^:]+]]: index, %[[PADDING:[^:]+]]: f32)
// CHECK:         %[[BUFFER:.+]] = memref.alloc(%{{.+}}) : memref<?xf32[[SPACE]]>
// CHECK:         linalg.fill ins(%[[PADDING]] : f32) outs(%[[BUFFER]] :
// CHECK:         memref.subview %[[BUFFER]][%[[LOW]]]
func.func @invariant_pad_of_open_size(%x: tensor<?xf32>, %low: index, %padding: f32) -> tensor<?xf32> {
  %r = tensor.pad %x low[%low] high[2] {
  ^bb0(%i: index):
    tensor.yield %padding : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func.func @index_dependent_pad(
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<7xindex[[SPACE]]>
// CHECK:         linalg.generic {{.*}} outs(%[[BUFFER]] :
// CHECK:           linalg.index 0
// CHECK:         memref.subview %[[BUFFER]][1] [4] [1]
func.func @index_dependent_pad(%x: tensor<4xindex>) -> tensor<7xindex> {
  %r = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<4xindex> to tensor<7xindex>
  return %r : tensor<7xindex>
}

// CHECK-LABEL: func.func @nofold_pad_only_copies(
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<4xf32[[SPACE]]>
// CHECK-NOT:     linalg.fill
// CHECK:         memref.copy %{{.+}}, %[[BUFFER]]
func.func @nofold_pad_only_copies(%x: tensor<4xf32>, %padding: f32) -> tensor<4xf32> {
  %r = tensor.pad %x nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %padding : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @generate(
// CHECK-SAME:    %[[N:[^:]+]]: index)
// CHECK:         %[[BUFFER:.+]] = memref.alloc(%[[N]]) : memref<?xindex[[SPACE]]>
// CHECK:         linalg.generic {{.*}} outs(%[[BUFFER]] :
func.func @generate(%n: index) -> tensor<?xindex> {
  %r = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return %r : tensor<?xindex>
}

// CHECK-LABEL: func.func @from_elements(
// CHECK-SAME:    %[[A:[^:]+]]: f32, %[[B:[^:]+]]: f32)
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<2xf32[[SPACE]]>
// CHECK:         memref.store %[[A]], %[[BUFFER]]
// CHECK:         memref.store %[[B]], %[[BUFFER]]
func.func @from_elements(%a: f32, %b: f32) -> tensor<2xf32> {
  %r = tensor.from_elements %a, %b : tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: func.func @masked_write(
// CHECK:         %[[BUFFER:.+]] = memref.alloc() : memref<8xf32[[SPACE]]>
// CHECK:         memref.copy %{{.+}}, %[[BUFFER]]
// CHECK:         vector.mask %{{.+}} { vector.transfer_write %{{.+}}, %[[BUFFER]]
func.func @masked_write(%x: tensor<8xf32>, %v: vector<4xf32>, %mask: vector<4xi1>, %i: index) -> tensor<8xf32> {
  %r = vector.mask %mask { vector.transfer_write %v, %x[%i] : vector<4xf32>, tensor<8xf32> } : vector<4xi1> -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: func.func @alloc_tensor_keeps_its_copy_and_its_space(
// CHECK:         %[[COPY:.+]] = memref.alloc(%{{.+}}) : memref<?xf32[[SPACE]]>
// CHECK:         memref.copy %{{.+}}, %[[COPY]]
// CHECK:         memref.alloc() : memref<5xf32, 9>
func.func @alloc_tensor_keeps_its_copy_and_its_space(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<5xf32>) {
  %copy = bufferization.alloc_tensor() copy(%x) : tensor<?xf32>
  %own = bufferization.alloc_tensor() {memory_space = 9 : i64} : tensor<5xf32>
  return %copy, %own : tensor<?xf32>, tensor<5xf32>
}
