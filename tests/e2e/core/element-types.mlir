// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=8

// Narrow, wide and index elements go in and out, and use the runtime's helpers.
func.func @types(%flags: tensor<7xi1>, %a: tensor<7xi8>, %b: tensor<7xi16>, %c: tensor<7xi64>,
                 %positions: tensor<7xindex>, %scale: f64)
    -> (tensor<7xi1>, tensor<7xi16>, tensor<7xi64>, tensor<7xindex>, tensor<7xf64>, tensor<7xi64>,
        tensor<7xf32>, tensor<7xf32>, f64) {
  %wide = arith.extsi %a : tensor<7xi8> to tensor<7xi16>
  %chosen = arith.select %flags, %wide, %b : tensor<7xi1>, tensor<7xi16>
  %less = arith.cmpi slt, %wide, %b : tensor<7xi16>

  %large = arith.constant dense<0x123456789abc> : tensor<7xi64>
  %divisor = arith.constant dense<[3, -7, 1000003, 0x100000001, -1, 1, 77]> : tensor<7xi64>
  %product = arith.muli %c, %large : tensor<7xi64>
  %quotient = arith.floordivsi %product, %divisor : tensor<7xi64>
  %rest = arith.remui %quotient, %large : tensor<7xi64>

  %offsets = arith.constant dense<[-100, 1, 2, 3, 4, 5, 6]> : tensor<7xindex>
  %moved = arith.addi %positions, %offsets : tensor<7xindex>

  %real = arith.sitofp %rest : tensor<7xi64> to tensor<7xf64>
  %back = arith.fptosi %real : tensor<7xf64> to tensor<7xi64>
  %single = arith.sitofp %a : tensor<7xi8> to tensor<7xf32>
  %half = arith.truncf %single : tensor<7xf32> to tensor<7xf16>
  %fromHalf = arith.extf %half : tensor<7xf16> to tensor<7xf32>
  %brain = arith.truncf %single : tensor<7xf32> to tensor<7xbf16>
  %negated = arith.negf %brain : tensor<7xbf16>
  %fromBrain = arith.extf %negated : tensor<7xbf16> to tensor<7xf32>
  %square = arith.mulf %scale, %scale : f64
  return %less, %chosen, %rest, %moved, %real, %back, %fromHalf, %fromBrain, %square
      : tensor<7xi1>, tensor<7xi16>, tensor<7xi64>, tensor<7xindex>, tensor<7xf64>, tensor<7xi64>,
        tensor<7xf32>, tensor<7xf32>, f64
}
