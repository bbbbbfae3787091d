// RUN: hilt-opt %s --device-simplify-floats=strict-fp --device-expand-ops \
// RUN:   --device-vectorize=width=4 | grep -E 'func.func|device.vector' | FileCheck %s

!reals = memref<64xf32, #device.scratchpad>
!words = memref<64xi32, #device.scratchpad>
!bytes = memref<64xi8, #device.scratchpad>

// CHECK-LABEL: func.func @a_quotient_is_exact_and_the_store_clamps(
// CHECK-NEXT:    convert f64
// CHECK-NEXT:    mul f64
// CHECK-NEXT:    convert f32
// CHECK-NEXT:    round_to_int f32 {{.*}} saturate signed
func.func @a_quotient_is_exact_and_the_store_clamps(%a: !reals, %b: !bytes, %scale: f32) {
  %least = arith.constant -128.0 : f32
  %most = arith.constant 127.0 : f32
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                    iterator_types = ["parallel"]} ins(%a : !reals) outs(%b : !bytes) {
    ^bb0(%real: f32, %old: i8):
      %quotient = arith.divf %real, %scale : f32
      %whole = math.roundeven %quotient : f32
      %low = arith.maximumf %whole, %least : f32
      %clamped = arith.minimumf %low, %most : f32
      %byte = arith.fptosi %clamped : f32 to i8
      linalg.yield %byte : i8
    }
  }
  return
}

// CHECK-LABEL: func.func @a_clamp_that_decides_what_a_nan_becomes_stays(
// CHECK-NEXT:    add f32
// CHECK-NEXT:    add f32
// CHECK-NEXT:    max f32
// CHECK-NEXT:    truncate_to_int f32 {{.*}} saturate unsigned
func.func @a_clamp_that_decides_what_a_nan_becomes_stays(%a: !reals, %b: !bytes, %zero: i8) {
  %least = arith.constant 0.0 : f32
  %most = arith.constant 255.0 : f32
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.map ins(%a : !reals) outs(%b : !bytes) (%real: f32, %old: i8) {
      %whole = math.roundeven %real : f32
      %point = arith.uitofp %zero : i8 to f32
      %sum = arith.addf %whole, %point : f32
      %low = arith.maxnumf %sum, %least : f32
      %both = arith.minimumf %low, %most : f32
      %word = arith.fptosi %both : f32 to i32
      %byte = arith.trunci %word : i32 to i8
      linalg.yield %byte : i8
    }
  }
  return
}

// CHECK-LABEL: func.func @clamps_beyond_a_byte_do_not_saturate(
// CHECK-NEXT:    max i32
// CHECK-NEXT:    min i32 ({{.*}}) into %{{[^ ]+}} width {{.*}} -> memref<64xi8
// CHECK-NOT:     device.vector
func.func @clamps_beyond_a_byte_do_not_saturate(%a: !words, %b: !bytes) {
  %least = arith.constant -128 : i32
  %most = arith.constant 128 : i32
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    linalg.map ins(%a : !words) outs(%b : !bytes) (%word: i32, %old: i8) {
      %low = arith.maxsi %word, %least : i32
      %both = arith.minsi %low, %most : i32
      %byte = arith.trunci %both : i32 to i8
      linalg.yield %byte : i8
    }
  }
  return
}
