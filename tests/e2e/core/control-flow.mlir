// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=8

// Recursion, branches, parallel loops and tensors that loops carry.
func.func private @fibonacci(%n: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %small = arith.cmpi sle, %n, %c1 : i32
  cf.cond_br %small, ^done(%n : i32), ^recurse
^recurse:
  %a = arith.subi %n, %c1 : i32
  %b = arith.subi %a, %c1 : i32
  %x = func.call @fibonacci(%a) : (i32) -> i32
  %y = func.call @fibonacci(%b) : (i32) -> i32
  %sum = arith.addi %x, %y : i32
  cf.br ^done(%sum : i32)
^done(%result: i32):
  return %result : i32
}

func.func private @turn(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %turned = linalg.transpose ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) permutation = [1, 0]
  return %turned : tensor<?x?xf32>
}

func.func @flow(%x: tensor<4x4xf32>, %m: memref<8xi32>) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  scf.forall (%i) in (8) {
    %n = arith.index_cast %i : index to i32
    %number = func.call @fibonacci(%n) : (i32) -> i32
    %zero = arith.constant 0 : index
    %old = memref.atomic_rmw addi %number, %m[%zero] : (i32, memref<8xi32>) -> i32
  }
  %last = affine.for %step = 0 to 3 iter_args(%now = %x) -> tensor<4x4xf32> {
    %open = tensor.cast %now : tensor<4x4xf32> to tensor<?x?xf32>
    %turned = func.call @turn(%open) : (tensor<?x?xf32>) -> tensor<?x?xf32>
    %closed = tensor.cast %turned : tensor<?x?xf32> to tensor<4x4xf32>
    %next = arith.addf %closed, %x : tensor<4x4xf32>
    affine.yield %next : tensor<4x4xf32>
  }
  %soft = linalg.softmax dimension(1) ins(%x : tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %last, %soft : tensor<4x4xf32>, tensor<4x4xf32>
}
