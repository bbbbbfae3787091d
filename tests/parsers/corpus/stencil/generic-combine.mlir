!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %0 = "stencil.combine"(%t, %t) {dim = 0 : index, index = 3 : index,
      operandSegmentSizes = array<i32: 1, 1, 0, 0>} : (!T, !T) -> !T
  return
}
