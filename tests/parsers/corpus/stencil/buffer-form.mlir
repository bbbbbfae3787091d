!F = !stencil.field<[-1,9]x[0,2]xf64>
func.func @f(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    %x = stencil.access %a[-1, 0] : !F
    stencil.reduce %x init %x {
    ^0(%p: f64, %q: f64):
      stencil.yield %p : f64
    } : f64
    stencil.return %x : f64
  } to <[0, 0], [8, 2]>
  return
}
