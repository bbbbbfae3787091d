!T = !stencil.temp<?xi8>
func.func @f(%t: !T) {
  %r:3 = stencil.combine 0 at -5 lower = (%t : !T) upper = (%t : !T)
      lowerext = %t : !T upperext = %t : !T : !T, !T, !T
  %u = stencil.buffer %r#0 : !T -> !T
  %f = stencil.buffer %t : !T -> !stencil.field<[0,4]xi8>
  return
}
