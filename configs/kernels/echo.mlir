// A clipped signal, and its echo from 200 samples earlier. With fusion off, the
// clipped signal forks, and one path must hold 200 samples until both join.
func.func @echo(%signal: tensor<4296xf32>) -> tensor<4096xf32> {
  %limit = arith.constant 0.75 : f32
  %decay = arith.constant 0.5 : f32
  %long = tensor.empty() : tensor<4296xf32>
  %short = tensor.empty() : tensor<4096xf32>
  %clipped = linalg.map ins(%signal : tensor<4296xf32>) outs(%long : tensor<4296xf32>)
      (%sample: f32, %unused: f32) {
    %least = arith.minimumf %sample, %limit : f32
    linalg.yield %least : f32
  }
  %past = tensor.extract_slice %clipped[0] [4096] [1] : tensor<4296xf32> to tensor<4096xf32>
  %now = tensor.extract_slice %clipped[200] [4096] [1] : tensor<4296xf32> to tensor<4096xf32>
  %faint = linalg.map ins(%past : tensor<4096xf32>) outs(%short : tensor<4096xf32>)
      (%sample: f32, %unused: f32) {
    %product = arith.mulf %sample, %decay : f32
    linalg.yield %product : f32
  }
  %sum = linalg.add ins(%now, %faint : tensor<4096xf32>, tensor<4096xf32>)
      outs(%short : tensor<4096xf32>) -> tensor<4096xf32>
  return %sum : tensor<4096xf32>
}
