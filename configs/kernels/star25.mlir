// Three steps of a 25-point star of radius 4 on 16x16x16 points, with a distinct weight for each tap.
!field = !stencil.field<[-4,20]x[-4,20]x[-4,20]xf32>
!temp = !stencil.temp<?x?x?xf32>

func.func @star25(%a: !field, %b: !field) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 3 : index
  %fields:2 = scf.for %step = %c0 to %steps step %c1
      iter_args(%old = %a, %new = %b) -> (!field, !field) {
    %in = stencil.load %old : !field -> !temp
    %out = stencil.apply(%u = %in : !temp) -> (!temp) {
      %w0 = arith.constant 0.052 : f32
      %u0 = stencil.access %u[0, 0, 0] : !temp
      %sum0 = arith.mulf %w0, %u0 : f32
      %w1 = arith.constant 0.051 : f32
      %u1 = stencil.access %u[-1, 0, 0] : !temp
      %term1 = arith.mulf %w1, %u1 : f32
      %sum1 = arith.addf %sum0, %term1 : f32
      %w2 = arith.constant 0.050 : f32
      %u2 = stencil.access %u[1, 0, 0] : !temp
      %term2 = arith.mulf %w2, %u2 : f32
      %sum2 = arith.addf %sum1, %term2 : f32
      %w3 = arith.constant 0.049 : f32
      %u3 = stencil.access %u[-2, 0, 0] : !temp
      %term3 = arith.mulf %w3, %u3 : f32
      %sum3 = arith.addf %sum2, %term3 : f32
      %w4 = arith.constant 0.048 : f32
      %u4 = stencil.access %u[2, 0, 0] : !temp
      %term4 = arith.mulf %w4, %u4 : f32
      %sum4 = arith.addf %sum3, %term4 : f32
      %w5 = arith.constant 0.047 : f32
      %u5 = stencil.access %u[-3, 0, 0] : !temp
      %term5 = arith.mulf %w5, %u5 : f32
      %sum5 = arith.addf %sum4, %term5 : f32
      %w6 = arith.constant 0.046 : f32
      %u6 = stencil.access %u[3, 0, 0] : !temp
      %term6 = arith.mulf %w6, %u6 : f32
      %sum6 = arith.addf %sum5, %term6 : f32
      %w7 = arith.constant 0.045 : f32
      %u7 = stencil.access %u[-4, 0, 0] : !temp
      %term7 = arith.mulf %w7, %u7 : f32
      %sum7 = arith.addf %sum6, %term7 : f32
      %w8 = arith.constant 0.044 : f32
      %u8 = stencil.access %u[4, 0, 0] : !temp
      %term8 = arith.mulf %w8, %u8 : f32
      %sum8 = arith.addf %sum7, %term8 : f32
      %w9 = arith.constant 0.043 : f32
      %u9 = stencil.access %u[0, -1, 0] : !temp
      %term9 = arith.mulf %w9, %u9 : f32
      %sum9 = arith.addf %sum8, %term9 : f32
      %w10 = arith.constant 0.042 : f32
      %u10 = stencil.access %u[0, 1, 0] : !temp
      %term10 = arith.mulf %w10, %u10 : f32
      %sum10 = arith.addf %sum9, %term10 : f32
      %w11 = arith.constant 0.041 : f32
      %u11 = stencil.access %u[0, -2, 0] : !temp
      %term11 = arith.mulf %w11, %u11 : f32
      %sum11 = arith.addf %sum10, %term11 : f32
      %w12 = arith.constant 0.040 : f32
      %u12 = stencil.access %u[0, 2, 0] : !temp
      %term12 = arith.mulf %w12, %u12 : f32
      %sum12 = arith.addf %sum11, %term12 : f32
      %w13 = arith.constant 0.039 : f32
      %u13 = stencil.access %u[0, -3, 0] : !temp
      %term13 = arith.mulf %w13, %u13 : f32
      %sum13 = arith.addf %sum12, %term13 : f32
      %w14 = arith.constant 0.038 : f32
      %u14 = stencil.access %u[0, 3, 0] : !temp
      %term14 = arith.mulf %w14, %u14 : f32
      %sum14 = arith.addf %sum13, %term14 : f32
      %w15 = arith.constant 0.037 : f32
      %u15 = stencil.access %u[0, -4, 0] : !temp
      %term15 = arith.mulf %w15, %u15 : f32
      %sum15 = arith.addf %sum14, %term15 : f32
      %w16 = arith.constant 0.036 : f32
      %u16 = stencil.access %u[0, 4, 0] : !temp
      %term16 = arith.mulf %w16, %u16 : f32
      %sum16 = arith.addf %sum15, %term16 : f32
      %w17 = arith.constant 0.035 : f32
      %u17 = stencil.access %u[0, 0, -1] : !temp
      %term17 = arith.mulf %w17, %u17 : f32
      %sum17 = arith.addf %sum16, %term17 : f32
      %w18 = arith.constant 0.034 : f32
      %u18 = stencil.access %u[0, 0, 1] : !temp
      %term18 = arith.mulf %w18, %u18 : f32
      %sum18 = arith.addf %sum17, %term18 : f32
      %w19 = arith.constant 0.033 : f32
      %u19 = stencil.access %u[0, 0, -2] : !temp
      %term19 = arith.mulf %w19, %u19 : f32
      %sum19 = arith.addf %sum18, %term19 : f32
      %w20 = arith.constant 0.032 : f32
      %u20 = stencil.access %u[0, 0, 2] : !temp
      %term20 = arith.mulf %w20, %u20 : f32
      %sum20 = arith.addf %sum19, %term20 : f32
      %w21 = arith.constant 0.031 : f32
      %u21 = stencil.access %u[0, 0, -3] : !temp
      %term21 = arith.mulf %w21, %u21 : f32
      %sum21 = arith.addf %sum20, %term21 : f32
      %w22 = arith.constant 0.030 : f32
      %u22 = stencil.access %u[0, 0, 3] : !temp
      %term22 = arith.mulf %w22, %u22 : f32
      %sum22 = arith.addf %sum21, %term22 : f32
      %w23 = arith.constant 0.029 : f32
      %u23 = stencil.access %u[0, 0, -4] : !temp
      %term23 = arith.mulf %w23, %u23 : f32
      %sum23 = arith.addf %sum22, %term23 : f32
      %w24 = arith.constant 0.028 : f32
      %u24 = stencil.access %u[0, 0, 4] : !temp
      %term24 = arith.mulf %w24, %u24 : f32
      %sum24 = arith.addf %sum23, %term24 : f32
      stencil.return %sum24 : f32
    }
    stencil.store %out to %new(<[0, 0, 0], [16, 16, 16]>) : !temp to !field
    scf.yield %new, %old : !field, !field
  }
  return
}
