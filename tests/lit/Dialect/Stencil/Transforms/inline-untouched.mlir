// Each intermediate here has its own reason to stay stored.
// RUN: hilt-opt %s --stencil-infer-shapes -o %t.before
// RUN: hilt-opt %s --stencil-infer-shapes --stencil-inline -o %t.after
// RUN: diff %t.before %t.after

!F = !stencil.field<[-2,10]xf32>
!T = !stencil.temp<?xf32>
!R = !stencil.result<f32>

func.func @stay_stored(%f: !F, %g: !F, %value: f32, %flag: i1, %trips: index) {
  %plain:3 = stencil.apply(%k = %value : f32) -> (!T, !T, !T) {
    stencil.return %k, %k, %k : f32, f32, f32
  }
  %buffered = stencil.buffer %plain#0 : !T -> !T
  %combined = stencil.combine 0 at 4 lower = (%plain#1 : !T) upper = (%plain#1 : !T) : !T
  %partial = stencil.apply(%k = %value : f32, %c = %flag : i1) -> (!T) {
    %some = stencil.store_result %k : !R
    %none = stencil.store_result : !R
    %r = arith.select %c, %some, %none : !R
    stencil.return %r : !R
  }
  %tiled = stencil.apply(%k = %value : f32) -> (!T) {
    %minus = arith.negf %k : f32
    stencil.return %k, %minus unroll <[2]> : f32, f32
  }
  %dynamic = stencil.apply(%a = %f : !F, %i = %trips : index) -> (!T) {
    %x = stencil.dyn_access %a[%i] in <[-1]> : <[1]> : !F
    stencil.return %x : f32
  }
  %asserting = stencil.apply(%k = %value : f32, %c = %flag : i1) -> (!T) {
    cf.assert %c, "once for each point"
    stencil.return %k : f32
  }
  stencil.apply(%a = %buffered : !T, %b = %combined : !T, %c = %partial : !T, %d = %tiled : !T,
                %e = %dynamic : !T, %h = %asserting : !T, %gathered = %plain#2 : !T) outs (%g : !F) {
    %p = stencil.index 0 <[0]>
    %0 = stencil.access %a[0] : !T
    %1 = stencil.access %b[0] : !T
    %2 = stencil.access %c[0] : !T
    %3 = stencil.access %d[0] : !T
    %4 = stencil.access %e[0] : !T
    %5 = stencil.access %h[0] : !T
    %6 = stencil.dyn_access %gathered[%p] in <[0]> : <[1]> : !T
    %7 = math.fma %0, %1, %2 : f32
    %8 = math.fma %3, %4, %5 : f32
    %9 = math.fma %6, %7, %8 : f32
    stencil.return %9 : f32
  } to <[0], [8]>
  return
}

func.func @runs_once_outside_the_loop(%g: !F, %value: f32, %trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = stencil.apply(%k = %value : f32) -> (!T) {
    stencil.return %k : f32
  }
  scf.for %step = %c0 to %trips step %c1 {
    stencil.apply(%a = %t : !T) outs (%g : !F) {
      %x = stencil.access %a[0] : !T
      stencil.return %x : f32
    } to <[0], [8]>
  }
  return
}
