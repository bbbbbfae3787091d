// RUN: hilt-opt %s --convert-contractions-to-device --canonicalize | FileCheck %s
// RUN: hilt-opt %s --convert-contractions-to-device=fuse=false | FileCheck %s --check-prefix=OFF

// OFF-LABEL: func.func @consumer_joins(
// OFF:       device.launch
// OFF:       linalg.max

!i8s = memref<32x32xi8>
!i32s = memref<32x32xi32>

// The sums never reach global memory.
// CHECK-LABEL: func.func @consumer_joins(
// CHECK-NOT:   memref.alloc() : memref<32x32xi32>
// CHECK:       device.launch
// CHECK:         arith.maxsi
// CHECK-NOT:   linalg.max
func.func @consumer_joins(%a: !i8s, %w: !i8s, %floor: !i32s, %out: !i32s) {
  %zero = arith.constant 0 : i32
  %sums = memref.alloc() : !i32s
  linalg.fill ins(%zero : i32) outs(%sums : !i32s)
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%sums : !i32s)
  linalg.max ins(%sums, %floor : !i32s, !i32s) outs(%out : !i32s)
  return
}

// CHECK-LABEL: func.func @consumer_in_place_joins(
// CHECK:       device.launch
// CHECK:         arith.maxsi
// CHECK-NOT:   linalg.max
func.func @consumer_in_place_joins(%a: !i8s, %w: !i8s, %floor: !i32s, %sums: !i32s) {
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%sums : !i32s)
  linalg.max ins(%sums, %floor : !i32s, !i32s) outs(%sums : !i32s)
  return
}

// CHECK-LABEL: func.func @sums_of_the_caller_are_stored(
// CHECK:       device.launch
// CHECK:       linalg.max
func.func @sums_of_the_caller_are_stored(%a: !i8s, %w: !i8s, %sums: !i32s, %out: !i32s) {
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%sums : !i32s)
  linalg.max ins(%sums, %out : !i32s, !i32s) outs(%out : !i32s)
  return
}

// CHECK-LABEL: func.func @sums_that_are_read_again_are_stored(
// CHECK:       device.launch
// CHECK:       linalg.max
// CHECK:       linalg.min
func.func @sums_that_are_read_again_are_stored(%a: !i8s, %w: !i8s, %high: !i32s, %low: !i32s) {
  %sums = memref.alloc() : !i32s
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%sums : !i32s)
  linalg.max ins(%sums, %high : !i32s, !i32s) outs(%high : !i32s)
  linalg.min ins(%sums, %low : !i32s, !i32s) outs(%low : !i32s)
  return
}

// Other tiles may still have to read the inputs.
// CHECK-LABEL: func.func @consumer_that_overwrites_a_factor_stays(
// CHECK:       device.launch
// CHECK:       device.fence
// CHECK:       linalg.map
func.func @consumer_that_overwrites_a_factor_stays(%a: !i8s, %w: !i8s) {
  %sums = memref.alloc() : !i32s
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%sums : !i32s)
  linalg.map ins(%sums : !i32s) outs(%a : !i8s) (%sum: i32, %old: i8) {
    %byte = arith.trunci %sum : i32 to i8
    linalg.yield %byte : i8
  }
  return
}

// CHECK-LABEL: func.func @product_is_not_put_off_past_a_change_of_its_factor(
// CHECK:       device.launch
// CHECK:       memref.store
// CHECK:       linalg.max
func.func @product_is_not_put_off_past_a_change_of_its_factor(%a: !i8s, %w: !i8s, %out: !i32s,
                                                              %byte: i8, %i: index) {
  %sums = memref.alloc() : !i32s
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%sums : !i32s)
  memref.store %byte, %w[%i, %i] : !i8s
  linalg.max ins(%sums, %out : !i32s, !i32s) outs(%out : !i32s)
  return
}

// CHECK-LABEL: func.func @consumer_of_another_tiles_sums_stays(
// CHECK:       device.launch
// CHECK:       arith.subi %{{.+}} : i32
// CHECK-NOT:   device.
func.func @consumer_of_another_tiles_sums_stays(%a: !i8s, %w: !i8s, %out: !i32s) {
  %sums = memref.alloc() : !i32s
  linalg.matmul ins(%a, %w : !i8s, !i8s) outs(%sums : !i32s)
  linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%sums, %sums : !i32s, !i32s) outs(%out : !i32s) {
  ^bb0(%own: i32, %mirrored: i32, %old: i32):
    %difference = arith.subi %own, %mirrored : i32
    linalg.yield %difference : i32
  }
  return
}
