!R = !stencil.temp<?xf32>
!T = !stencil.temp<?x?xf32>
!E = !stencil.result<f32>
func.func @f(%r: !R, %t: !T) {
  %u = stencil.apply(%a = %r : !R, %b = %t : !T) -> (!T) attributes {note} {
    %x = stencil.access %a[_, 2] : !R
    %i = stencil.index 1 <[0, 3]>
    %y = stencil.dyn_access %b[%i, %i] in <[-1, 0]> : <[1, 0]> : !T
    %s = stencil.store_result %y : !E
    %n = stencil.store_result : !E
    stencil.return %s, %n unroll <[1, 2]> : !E, !E
  } to <[0, 0], [4, 4]>
  return
}
