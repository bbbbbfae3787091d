#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#csc = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>
#dcsr = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed, j : compressed)}>
#coo = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#bsr = #sparse_tensor.encoding<{map = (i, j) -> (i floordiv 2 : dense, j floordiv 4 : compressed, i mod 2 : dense, j mod 4 : dense)}>
#list = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!csr = tensor<24x24xf32, #csr>
!csc = tensor<24x24xf32, #csc>
!dcsr = tensor<24x24xf32, #dcsr>
!coo = tensor<24x24xf32, #coo>
!bsr = tensor<24x24xf32, #bsr>
!list = tensor<24xf32, #list>
!matrix = tensor<24x24xf32>
!vector = tensor<24xf32>
#ij = affine_map<(i, j) -> (i, j)>
#i = affine_map<(i, j) -> (i)>
#j = affine_map<(i, j) -> (j)>
#map = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
#zip = {indexing_maps = [#ij, #ij, #ij], iterator_types = ["parallel", "parallel"]}
#rows = {indexing_maps = [#ij, #i], iterator_types = ["parallel", "reduction"]}
#matvec = {indexing_maps = [#ij, #j, #i], iterator_types = ["parallel", "reduction"]}
#matmul = {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
           iterator_types = ["parallel", "parallel", "reduction"]}
