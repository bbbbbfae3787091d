// RUN: hilt run %s --set hw.mesh=1x1 --set hw.spm_kib=8

// Each iteration allocates 4 MiB and hands it to the next: far more in all than the heap holds.
func.func @reuse(%seed: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 50 : index
  %base = arith.constant 1048576 : index
  %first = memref.alloc(%base) : memref<?xi32>
  memref.store %seed, %first[%c0] : memref<?xi32>
  %last = scf.for %i = %c0 to %steps step %c1 iter_args(%old = %first) -> memref<?xi32> {
    %size = arith.addi %base, %i : index
    %new = memref.alloc(%size) : memref<?xi32>
    %value = memref.load %old[%c0] : memref<?xi32>
    %step = arith.index_cast %i : index to i32
    %sum = arith.addi %value, %step : i32
    memref.store %sum, %new[%c0] : memref<?xi32>
    scf.yield %new : memref<?xi32>
  }
  %result = memref.load %last[%c0] : memref<?xi32>
  return %result : i32
}
