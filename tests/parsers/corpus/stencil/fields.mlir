!F = !stencil.field<[-1,9]xf32>
func.func @f(%o: !stencil.field<?xf32>, %m: memref<10xf32>) {
  %n = stencil.alloc : !F
  %c = stencil.cast %o : !stencil.field<?xf32> -> !F
  %f = stencil.external_load %m : memref<10xf32> -> !F
  %t = stencil.load %f : !F -> !stencil.temp<[0,8]xf32>
  stencil.store %t to %c(<[0], [8]>) : !stencil.temp<[0,8]xf32> to !F
  stencil.external_store %n to %m : !F to memref<10xf32>
  return
}
