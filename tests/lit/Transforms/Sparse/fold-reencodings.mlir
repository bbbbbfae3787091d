// RUN: hilt-opt %s --fold-reencodings --split-input-file --verify-diagnostics | FileCheck %s

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#csc = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>
#bsr = #sparse_tensor.encoding<{map = (i, j) -> (
    i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)}>
!csr = tensor<7x7xf32, #csr>
!csc = tensor<7x7xf32, #csc>
!vector = tensor<7xf32>

// CHECK-LABEL: func.func @only_a_sole_sparse_operand_takes_any_format(
// CHECK-SAME:    %[[STORED:[^:]+]]:
// CHECK:         %[[DECLARED:.+]] = sparse_tensor.convert %[[STORED]]
// CHECK:         linalg.matvec ins(%[[STORED]],
// CHECK:         linalg.add ins(%[[DECLARED]],
func.func @only_a_sole_sparse_operand_takes_any_format(%stored: !csc, %b: !csr, %x: !vector) -> (!vector, !csr) {
  %a = builtin.unrealized_conversion_cast %stored : !csc to !csr {hilt.reencoded}
  %r = linalg.matvec ins(%a, %x : !csr, !vector) outs(%x : !vector) -> !vector
  // expected-remark @below {{this op needs its sparse operand in the declared format, so the control core converts it back}}
  %s = linalg.add ins(%a, %b : !csr, !csr) outs(%b : !csr) -> !csr
  return %r, %s : !vector, !csr
}

// CHECK-LABEL: func.func @dense_operands_grow_to_whole_blocks(
// CHECK-COUNT-2: tensor.pad %{{.+}} low[0] high[1]
// CHECK:         %[[LONG:.+]] = linalg.matvec {{.+}} -> tensor<8xf32>
// CHECK:         tensor.extract_slice %[[LONG]][0] [7] [1]
func.func @dense_operands_grow_to_whole_blocks(%stored: tensor<8x8xf32, #bsr>, %x: !vector) -> !vector {
  %a = builtin.unrealized_conversion_cast %stored : tensor<8x8xf32, #bsr> to !csr {hilt.reencoded}
  %r = linalg.matvec ins(%a, %x : !csr, !vector) outs(%x : !vector) -> !vector
  return %r : !vector
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#bsr = #sparse_tensor.encoding<{map = (i, j) -> (
    i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)}>
func.func @a_minimum_would_see_the_padding(%stored: tensor<8x8xf32, #bsr>, %y: tensor<7xf32>) -> tensor<7xf32> {
  %a = builtin.unrealized_conversion_cast %stored : tensor<8x8xf32, #bsr> to tensor<7x7xf32, #csr> {hilt.reencoded}
  // expected-error @below {{do not divide the sizes of the sparse operand, and this op cannot be padded}}
  %r = linalg.reduce { arith.minimumf } ins(%a : tensor<7x7xf32, #csr>) outs(%y : tensor<7xf32>) dimensions = [1]
  return %r : tensor<7xf32>
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#bsr = #sparse_tensor.encoding<{map = (i, j) -> (
    i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)}>
func.func @a_count_would_see_the_zeros_of_blocks(%stored: tensor<8x8xf32, #bsr>) -> index {
  %a = builtin.unrealized_conversion_cast %stored : tensor<8x8xf32, #bsr> to tensor<8x8xf32, #csr> {hilt.reencoded}
  // expected-error @below {{stores other zeros than the declared one, which would change the result here}}
  %n = sparse_tensor.number_of_entries %a : tensor<8x8xf32, #csr>
  return %n : index
}

// -----

func.func @a_mark_on_scalars(%x: f32) {
  // expected-error @below {{expected 'hilt.reencoded' only on a cast between sparse tensors}}
  %y = builtin.unrealized_conversion_cast %x : f32 to i32 {hilt.reencoded}
  return
}
