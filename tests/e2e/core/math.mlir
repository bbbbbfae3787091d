// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=8
// RUN: sed s/f64/f32/g %s > %t.mlir && hilt run %t.mlir --set hw.mesh=1x1

// Every math op links and agrees with the host, in both widths.
func.func @math(%x: f64, %y: f64) -> tensor<36xf64> {
  %two = arith.constant 2.0 : f64
  %n = arith.constant -11 : i64
  %positive = math.fma %x, %x, %two : f64
  %small = arith.divf %x, %positive : f64
  %exp = math.exp %x : f64
  %exp2 = math.exp2 %x : f64
  %expm1 = math.expm1 %x : f64
  %sin = math.sin %x : f64
  %cos = math.cos %x : f64
  %tan = math.tan %x : f64
  %sinh = math.sinh %x : f64
  %cosh = math.cosh %x : f64
  %tanh = math.tanh %x : f64
  %asinh = math.asinh %x : f64
  %atan = math.atan %x : f64
  %erf = math.erf %x : f64
  %erfc = math.erfc %x : f64
  %cbrt = math.cbrt %x : f64
  %absf = math.absf %x : f64
  %floor = math.floor %x : f64
  %ceil = math.ceil %x : f64
  %round = math.round %x : f64
  %roundeven = math.roundeven %x : f64
  %trunc = math.trunc %x : f64
  %log = math.log %positive : f64
  %log2 = math.log2 %positive : f64
  %log10 = math.log10 %positive : f64
  %log1p = math.log1p %positive : f64
  %sqrt = math.sqrt %positive : f64
  %rsqrt = math.rsqrt %positive : f64
  %acosh = math.acosh %positive : f64
  %asin = math.asin %small : f64
  %acos = math.acos %small : f64
  %atanh = math.atanh %small : f64
  %atan2 = math.atan2 %x, %y : f64
  %pow = math.powf %positive, %y : f64
  %rem = arith.remf %x, %small : f64
  %sign = math.copysign %x, %y : f64
  %clamp = math.clampf %y to [%small, %positive] : f64
  %powi = math.fpowi %positive, %n : f64, i64
  %all = tensor.from_elements
      %exp, %exp2, %expm1, %sin, %cos, %tan, %sinh, %cosh, %tanh, %asinh, %atan, %erf, %erfc, %cbrt,
      %absf, %floor, %ceil, %round, %roundeven, %trunc, %log, %log2, %log10, %log1p, %sqrt, %rsqrt,
      %acosh, %asin, %acos, %atanh, %atan2, %pow, %rem, %sign, %clamp, %powi : tensor<36xf64>
  return %all : tensor<36xf64>
}
