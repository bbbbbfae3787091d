// A long sum whose length is a prime.

func.func @sum(%a: tensor<200003xf32>) -> tensor<f32> {
  %z = arith.constant dense<0.0> : tensor<f32>
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<200003xf32>)
      outs(%z : tensor<f32>) dimensions = [0]
  return %0 : tensor<f32>
}
