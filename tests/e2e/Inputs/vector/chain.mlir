// Five elementwise ops on a mebibyte.

!t = tensor<262144xf32>
func.func @chain(%a: !t, %b: !t) -> !t {
  %c = arith.constant dense<0.5> : !t
  %0 = arith.addf %a, %b : !t
  %1 = arith.mulf %0, %c : !t
  %2 = arith.maximumf %1, %a : !t
  %3 = arith.mulf %2, %2 : !t
  %4 = arith.subf %3, %b : !t
  return %4 : !t
}
