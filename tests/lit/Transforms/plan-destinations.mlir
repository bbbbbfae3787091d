// RUN: hilt-opt %s --prepare-tensors --plan-destinations --split-input-file | FileCheck %s

// CHECK-LABEL: func.func @each_sum_has_its_own_fill(
// CHECK:         %[[FIRST:.+]] = linalg.fill
// CHECK-NEXT:    linalg.dot {{.*}} outs(%[[FIRST]] :
// CHECK:         %[[SECOND:.+]] = linalg.fill
// CHECK-NEXT:    linalg.dot {{.*}} outs(%[[SECOND]] :
func.func @each_sum_has_its_own_fill(%x: tensor<4xf32>, %y: tensor<4xf32>, %start: f32) -> (tensor<f32>, tensor<f32>) {
  %empty = tensor.empty() : tensor<f32>
  %fill = linalg.fill ins(%start : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %a = linalg.dot ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%fill : tensor<f32>) -> tensor<f32>
  %b = linalg.dot ins(%y, %y : tensor<4xf32>, tensor<4xf32>) outs(%fill : tensor<f32>) -> tensor<f32>
  return %a, %b : tensor<f32>, tensor<f32>
}

// -----

// CHECK-LABEL: func.func @loop_makes_what_it_yields(
// CHECK:         scf.for
// CHECK-NEXT:      %[[EMPTY:.+]] = tensor.empty()
// CHECK-NEXT:      linalg.exp {{.*}} outs(%[[EMPTY]] :
func.func @loop_makes_what_it_yields(%x: tensor<4xf32>, %n: index, %step: index) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %r = scf.for %i = %step to %n step %step iter_args(%old = %x) -> tensor<4xf32> {
    %new = linalg.exp ins(%old : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// -----

#update = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}

// CHECK-LABEL: func.func @only_an_argument_becomes_an_input(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<4xf32>
// CHECK:         %[[EMPTY:.+]] = tensor.empty()
// CHECK:         %[[ONCE:.+]] = linalg.generic {{.*}} ins(%[[X]] : {{.*}}) outs(%[[EMPTY]] :
// CHECK:         linalg.generic {{.*}}} outs(%[[ONCE]] :
func.func @only_an_argument_becomes_an_input(%x: tensor<4xf32>) -> tensor<4xf32> {
  %once = linalg.generic #update outs(%x : tensor<4xf32>) {
  ^bb0(%v: f32):
    %e = math.exp %v : f32
    linalg.yield %e : f32
  } -> tensor<4xf32>
  %twice = linalg.generic #update outs(%once : tensor<4xf32>) {
  ^bb0(%v: f32):
    %e = math.exp %v : f32
    linalg.yield %e : f32
  } -> tensor<4xf32>
  return %twice : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @small_pad_is_filled_whole(
// CHECK:         %[[WHOLE:.+]] = linalg.fill {{.*}} -> tensor<6x6xf32>
// CHECK-NEXT:    %[[INSIDE:.+]] = tensor.extract_slice %[[WHOLE]][1, 1] [4, 4] [1, 1]
// CHECK-NEXT:    linalg.exp {{.*}} outs(%[[INSIDE]] :
func.func @small_pad_is_filled_whole(%x: tensor<4x4xf32>, %padding: f32) -> tensor<6x6xf32> {
  %empty = tensor.empty() : tensor<4x4xf32>
  %e = linalg.exp ins(%x : tensor<4x4xf32>) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = tensor.pad %e low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %padding : f32
  } : tensor<4x4xf32> to tensor<6x6xf32>
  return %r : tensor<6x6xf32>
}

// -----

// CHECK-LABEL: func.func @large_pad_fills_its_border(
// CHECK:         %[[ROWS:.+]] = tensor.extract_slice %{{.+}}[0, 0] [2, 503] [501, 1]
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[ROWS]] :
// CHECK:         %[[RIGHT:.+]] = tensor.extract_slice %{{.+}}[1, 500] [500, 3] [1, 1]
// CHECK-NEXT:    linalg.fill {{.*}} outs(%[[RIGHT]] :
// CHECK-NOT:     linalg.fill
func.func @large_pad_fills_its_border(%x: tensor<500x500xf32>, %padding: f32) -> tensor<502x503xf32> {
  %r = tensor.pad %x low[1, 0] high[1, 3] {
  ^bb0(%i: index, %j: index):
    tensor.yield %padding : f32
  } : tensor<500x500xf32> to tensor<502x503xf32>
  return %r : tensor<502x503xf32>
}

// -----

// CHECK-LABEL: func.func @padding_that_needs_the_source(
// CHECK:         %[[EMPTY:.+]] = tensor.empty() : tensor<4xf32>
// CHECK-NEXT:    linalg.exp {{.*}} outs(%[[EMPTY]] :
func.func @padding_that_needs_the_source(%x: tensor<4xf32>, %at: index) -> tensor<5xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %e = linalg.exp ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %padding = tensor.extract %e[%at] : tensor<4xf32>
  %r = tensor.pad %e low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %padding : f32
  } : tensor<4xf32> to tensor<5xf32>
  return %r : tensor<5xf32>
}

// -----

// CHECK-LABEL: func.func @concat_copies_only_an_argument(
// CHECK-SAME:    %[[X:[^:]+]]: tensor<4xf32>
// CHECK:         %[[LAST:.+]] = tensor.extract_slice %{{.+}}[8] [4] [1]
// CHECK-NEXT:    linalg.exp {{.*}} outs(%[[LAST]] :
// CHECK:         %[[FIRST:.+]] = tensor.extract_slice %{{.+}}[0] [4] [1]
// CHECK-NEXT:    linalg.abs {{.*}} outs(%[[FIRST]] :
// CHECK:         %[[R:.+]] = tensor.insert_slice %[[X]] into %{{.+}}[4] [4] [1]
// CHECK:         return %[[R]]
func.func @concat_copies_only_an_argument(%x: tensor<4xf32>) -> tensor<12xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %e = linalg.exp ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %a = linalg.abs ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.concat dim(0) %a, %x, %e : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<12xf32>
  return %r : tensor<12xf32>
}
