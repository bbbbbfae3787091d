// Four explicit steps of the heat equation on 16x16x16 points: a 7-point star.
// The two fields take turns as input and output, and each keeps its own boundary.
!field = !stencil.field<[-1,17]x[-1,17]x[-1,17]xf32>
!temp = !stencil.temp<?x?x?xf32>

func.func @heat3d(%a: !field, %b: !field) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 4 : index
  %fields:2 = scf.for %step = %c0 to %steps step %c1
      iter_args(%old = %a, %new = %b) -> (!field, !field) {
    %in = stencil.load %old : !field -> !temp
    %out = stencil.apply(%u = %in : !temp) -> (!temp) {
      %alpha = arith.constant 0.125 : f32
      %six = arith.constant 6.0 : f32
      %centre = stencil.access %u[0, 0, 0] : !temp
      %west = stencil.access %u[-1, 0, 0] : !temp
      %east = stencil.access %u[1, 0, 0] : !temp
      %north = stencil.access %u[0, -1, 0] : !temp
      %south = stencil.access %u[0, 1, 0] : !temp
      %below = stencil.access %u[0, 0, -1] : !temp
      %above = stencil.access %u[0, 0, 1] : !temp
      %x = arith.addf %west, %east : f32
      %y = arith.addf %north, %south : f32
      %z = arith.addf %below, %above : f32
      %xy = arith.addf %x, %y : f32
      %around = arith.addf %xy, %z : f32
      %lost = arith.mulf %six, %centre : f32
      %laplacian = arith.subf %around, %lost : f32
      %change = arith.mulf %alpha, %laplacian : f32
      %next = arith.addf %centre, %change : f32
      stencil.return %next : f32
    }
    stencil.store %out to %new(<[0, 0, 0], [16, 16, 16]>) : !temp to !field
    scf.yield %new, %old : !field, !field
  }
  return
}
