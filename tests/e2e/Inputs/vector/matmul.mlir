// A product of floats.

!t = tensor<128x128xf32>
func.func @matmul(%a: !t, %b: !t) -> !t {
  %z = arith.constant dense<0.0> : !t
  %0 = linalg.matmul ins(%a, %b : !t, !t) outs(%z : !t) -> !t
  return %0 : !t
}
