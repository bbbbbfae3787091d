// Bodies that load from a table run on the mesh, each in the way that suits it.

// RUN: hilt run %s --set hw.mesh=3x2 2>&1 | FileCheck %s --implicit-check-not=linalg.generic
// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=6 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=linalg.generic
// CHECK: pass: gathers

#i = affine_map<(i) -> (i)>
#ij = affine_map<(i, j) -> (i, j)>
!table = tensor<64x40xf32>
!rows = tensor<21x40xf32>
!padded = tensor<66x40xf32>

func.func @gathers(%table: !table, %picks: tensor<21xi32>, %levels: tensor<256xi32>,
                   %bytes: tensor<999xi8>) -> (!rows, tensor<40xf32>, tensor<999xi32>, !padded) {
  %last = arith.constant 63 : i32
  %no_rows = tensor.empty() : !rows
  %rows = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, #ij],
                          iterator_types = ["parallel", "parallel"]}
      ins(%picks : tensor<21xi32>) outs(%no_rows : !rows) {
  ^bb0(%pick: i32, %old: f32):
    %bounded = arith.andi %pick, %last : i32
    %row = arith.index_cast %bounded : i32 to index
    %j = linalg.index 1 : index
    %x = tensor.extract %table[%row, %j] : !table
    linalg.yield %x : f32
  } -> !rows

  %zeros = arith.constant dense<0.0> : tensor<40xf32>
  %bag = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>],
                         iterator_types = ["reduction", "parallel"]}
      ins(%picks : tensor<21xi32>) outs(%zeros : tensor<40xf32>) {
  ^bb0(%pick: i32, %sum: f32):
    %bounded = arith.andi %pick, %last : i32
    %row = arith.index_cast %bounded : i32 to index
    %j = linalg.index 1 : index
    %x = tensor.extract %table[%row, %j] : !table
    %next = arith.addf %sum, %x : f32
    linalg.yield %next : f32
  } -> tensor<40xf32>

  %no_levels = tensor.empty() : tensor<999xi32>
  %looked_up = linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
      ins(%bytes : tensor<999xi8>) outs(%no_levels : tensor<999xi32>) {
  ^bb0(%byte: i8, %old: i32):
    %at = arith.index_castui %byte : i8 to index
    %level = tensor.extract %levels[%at] : tensor<256xi32>
    linalg.yield %level : i32
  } -> tensor<999xi32>

  %padded = tensor.generate {
  ^bb0(%i: index, %j: index):
    %height = arith.constant 64 : index
    %inside = arith.cmpi ult, %i, %height : index
    %x = scf.if %inside -> f32 {
      %y = tensor.extract %table[%i, %j] : !table
      scf.yield %y : f32
    } else {
      %border = arith.constant -1.0 : f32
      scf.yield %border : f32
    }
    tensor.yield %x : f32
  } : !padded
  return %rows, %bag, %looked_up, %padded : !rows, tensor<40xf32>, tensor<999xi32>, !padded
}
