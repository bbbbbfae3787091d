// The softmax of each row.

!t = tensor<128x512xf32>
func.func @softmax(%a: !t) -> !t {
  %e = tensor.empty() : !t
  %0 = linalg.softmax dimension(1) ins(%a : !t) outs(%e : !t) -> !t
  return %0 : !t
}
