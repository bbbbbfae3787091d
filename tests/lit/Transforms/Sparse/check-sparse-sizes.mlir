// RUN: hilt-opt %s --check-sparse-sizes --split-input-file --verify-diagnostics -o /dev/null

#list = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @a_size_must_fit_an_index() {
  %fits = tensor.empty() : tensor<2147483647xf32, #list>
  // expected-error @below {{the sparse result has a size of 2147483648, over the limit of 2147483647}}
  %long = tensor.empty() : tensor<2147483648xf32, #list>
  return
}

// -----

#pairs = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j floordiv 2 : compressed, j mod 2 : dense)}>
func.func @blocks_must_divide() {
  %fits = tensor.empty() : tensor<7x4xf32, #pairs>
  // expected-error @below {{the sparse result has a size of 5, which its blocks of 2 do not divide}}
  %odd = tensor.empty() : tensor<4x5xf32, #pairs>
  return
}

// -----

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
func.func @dense_levels_must_fit_global_memory() {
  %wide = tensor.empty() : tensor<4x300000000xf32, #csr>
  // expected-error @below {{the sparse result has dense levels that exceed 1073741824 bytes}}
  %tall = tensor.empty() : tensor<300000000x4xf32, #csr>
  return
}
