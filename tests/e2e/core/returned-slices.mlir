// Contiguous slices are returned where they lie, at any offset and for elements of any size.
// RUN: hilt run %s | FileCheck %s
// RUN: hilt compile %s --stop-after bufferize | not grep linalg.copy
// CHECK: pass

func.func @slices(%bytes: tensor<9x33xi8>, %reals: tensor<9x32xf64>, %indices: tensor<99xindex>, %flags: tensor<99xi1>)
    -> (tensor<4x33xi8>, tensor<32xf64>, tensor<80xindex>, tensor<80xi1>) {
  %rows = tensor.extract_slice %bytes[3, 0] [4, 33] [1, 1] : tensor<9x33xi8> to tensor<4x33xi8>
  %row = tensor.extract_slice %reals[5, 0] [1, 32] [1, 1] : tensor<9x32xf64> to tensor<32xf64>
  %some = tensor.extract_slice %indices[7] [80] [1] : tensor<99xindex> to tensor<80xindex>
  %few = tensor.extract_slice %flags[7] [80] [1] : tensor<99xi1> to tensor<80xi1>
  return %rows, %row, %some, %few : tensor<4x33xi8>, tensor<32xf64>, tensor<80xindex>, tensor<80xi1>
}
