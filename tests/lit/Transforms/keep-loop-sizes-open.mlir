// RUN: hilt-opt %s --keep-loop-sizes-open --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @only_a_tensor_that_keeps_its_size_becomes_static(
// CHECK:         scf.for {{.*}} -> (tensor<?xf32>, tensor<4xf32>)
func.func @only_a_tensor_that_keeps_its_size_becomes_static(%x: tensor<4xf32>, %n: index, %step: index)
    -> (tensor<?xf32>, tensor<?xf32>) {
  %open = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %r:2 = scf.for %i = %step to %n step %step iter_args(%growing = %open, %steady = %open)
      -> (tensor<?xf32>, tensor<?xf32>) {
    %longer = tensor.concat dim(0) %growing, %x : (tensor<?xf32>, tensor<4xf32>) -> tensor<?xf32>
    %same = linalg.exp ins(%steady : tensor<?xf32>) outs(%steady : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %longer, %same : tensor<?xf32>, tensor<?xf32>
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}
