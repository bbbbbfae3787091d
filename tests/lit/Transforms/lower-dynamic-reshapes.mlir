// RUN: hilt-opt %s --lower-dynamic-reshapes --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @only_several_open_sizes_are_lowered(
// CHECK-SAME:    %[[M:[^:]+]]: memref<?xf32>, %[[A:[^:]+]]: index, %[[B:[^:]+]]: index
// CHECK:         memref.reinterpret_cast {{.+}} sizes: [%[[A]], %[[B]]], strides: [%[[B]], 1]
// CHECK:         memref.expand_shape %[[M]] {{.+}} output_shape [%[[A]], 4]
func.func @only_several_open_sizes_are_lowered(%m: memref<?xf32>, %a: index, %b: index)
    -> (memref<?x?xf32>, memref<?x4xf32>) {
  %two = memref.expand_shape %m [[0, 1]] output_shape [%a, %b] : memref<?xf32> into memref<?x?xf32>
  %one = memref.expand_shape %m [[0, 1]] output_shape [%a, 4] : memref<?xf32> into memref<?x4xf32>
  return %two, %one : memref<?x?xf32>, memref<?x4xf32>
}
