// RUN: hilt-opt %s --lower-gathers | FileCheck %s

// CHECK-LABEL: func.func @an_indexed_dimension_comes_from_the_indices(
// CHECK-SAME:    %[[TABLE:[^:]+]]: tensor<5x?xf32>, %[[ROWS:[^:]+]]: tensor<3x1xi32>
// CHECK:         %[[WIDTH:.+]] = tensor.dim %[[TABLE]]
// CHECK:         tensor.generate %[[WIDTH]]
// CHECK-NEXT:    ^bb0(%[[I:[^:]+]]: index, %{{[^:]+}}: index, %[[J:[^:]+]]: index):
// CHECK:           %[[ROW:.+]] = tensor.extract %[[ROWS]][%[[I]],
// CHECK:           %[[INDEX:.+]] = arith.index_cast %[[ROW]]
// CHECK:           tensor.extract %[[TABLE]][%[[INDEX]], %[[J]]]
func.func @an_indexed_dimension_comes_from_the_indices(
    %table: tensor<5x?xf32>, %rows: tensor<3x1xi32>) -> tensor<3x1x?xf32> {
  %r = tensor.gather %table[%rows] gather_dims([0])
      : (tensor<5x?xf32>, tensor<3x1xi32>) -> tensor<3x1x?xf32>
  return %r : tensor<3x1x?xf32>
}

// CHECK-LABEL: func.func @a_scatter_may_leave_the_indexed_dimension_out(
// CHECK-SAME:    %[[TABLE:[^:]+]]: tensor<5x4xf32>, %[[COLUMNS:[^:]+]]: tensor<2x1xindex>
// CHECK:         scf.for %[[I:[^ ]+]] = {{.*}} iter_args(%{{.+}} = %[[TABLE]])
// CHECK:           scf.for %[[J:[^ ]+]] = {{.*}} iter_args(%[[SO_FAR:[^ ]+]] =
// CHECK:             %[[COLUMN:.+]] = tensor.extract %[[COLUMNS]][%[[I]],
// CHECK:             tensor.insert %{{.+}} into %[[SO_FAR]][%[[J]], %[[COLUMN]]]
func.func @a_scatter_may_leave_the_indexed_dimension_out(
    %table: tensor<5x4xf32>, %columns: tensor<2x1xindex>, %part: tensor<2x5xf32>) -> tensor<5x4xf32> {
  %r = tensor.scatter %part into %table[%columns] scatter_dims([1]) unique
      : (tensor<2x5xf32>, tensor<5x4xf32>, tensor<2x1xindex>) -> tensor<5x4xf32>
  return %r : tensor<5x4xf32>
}
