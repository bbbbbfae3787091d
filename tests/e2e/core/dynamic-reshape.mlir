// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=8

// Both sizes of the reshaped tensor depend on an input.
func.func @reshape(%x: tensor<24xi16>, %seed: i32) -> tensor<?x?xi16> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %number = arith.index_cast %seed : i32 to index
  %bit = arith.andi %number, %c1 : index
  %rows = arith.addi %bit, %c2 : index
  %columns = arith.addi %bit, %c3 : index
  %count = arith.muli %rows, %columns : index
  %odd = tensor.extract_slice %x[1] [%count] [2] : tensor<24xi16> to tensor<?xi16>
  %table = tensor.expand_shape %odd [[0, 1]] output_shape [%rows, %columns]
      : tensor<?xi16> into tensor<?x?xi16>
  return %table : tensor<?x?xi16>
}
