// Ten thousand steps of a Lehmer generator. Each needs the one before, so a control core does them.
func.func @lehmer(%seed: i32, %offset: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 10000 : index
  %factor = arith.constant 77 : i32
  %base = arith.constant 65536 : i32
  %modulus = arith.addi %base, %offset : i32
  %last = scf.for %i = %c0 to %steps step %c1 iter_args(%x = %seed) -> i32 {
    %product = arith.muli %x, %factor : i32
    %next = arith.remui %product, %modulus : i32
    scf.yield %next : i32
  }
  return %last : i32
}
