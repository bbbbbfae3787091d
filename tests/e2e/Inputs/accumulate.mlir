// Adds %x to %sum in place, and returns the first element of %x.
func.func @accumulate(%x: memref<?xf32>, %sum: memref<3xf32>) -> f32 {
  affine.for %i = 0 to 3 {
    %a = affine.load %x[%i] : memref<?xf32>
    %b = affine.load %sum[%i] : memref<3xf32>
    %c = arith.addf %a, %b : f32
    affine.store %c, %sum[%i] : memref<3xf32>
  }
  %first = affine.load %x[0] : memref<?xf32>
  return %first : f32
}
