// RUN: hilt-opt %s --quantize-products --verify-diagnostics -o /dev/null

func.func private @callee(%x: memref<4xf32>, %out: memref<f32>) {
  // expected-remark @+1 {{not quantised: it is outside the entry function}}
  linalg.dot ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%out : memref<f32>)
  return
}

// expected-remark @+1 {{quantised 0 of 5 float products to int8}}
func.func @entry(%x: memref<4xf32>, %long: memref<33026xf32>, %double: memref<4xf64>, %out: memref<f32>, %wide: memref<f64>) {
  func.call @callee(%x, %out) : (memref<4xf32>, memref<f32>) -> ()
  // expected-remark @+1 {{not quantised: its sums could overflow an i32}}
  linalg.dot ins(%long, %long : memref<33026xf32>, memref<33026xf32>) outs(%out : memref<f32>)
  // expected-remark @+1 {{not quantised: it is not in f32}}
  linalg.dot ins(%double, %double : memref<4xf64>, memref<4xf64>) outs(%wide : memref<f64>)
  // expected-remark @+1 {{not quantised: a factor is not an input that varies along the sum}}
  linalg.dot ins(%double, %double : memref<4xf64>, memref<4xf64>) outs(%out : memref<f32>)
  // expected-remark @+1 {{not quantised: a third input sets the size of a loop}}
  linalg.generic {indexing_maps = [affine_map<(k) -> (k * 2)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}
      ins(%long, %x : memref<33026xf32>, memref<4xf32>) outs(%out : memref<f32>) {
  ^bb0(%v: f32, %unused: f32, %sum: f32):
    %s = math.fma %v, %v, %sum : f32
    linalg.yield %s : f32
  }
  return
}
