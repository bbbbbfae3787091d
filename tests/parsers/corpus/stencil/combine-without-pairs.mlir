!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %0 = "stencil.combine"(%t) {dim = 0 : index, index = 3 : index,
      operandSegmentSizes = array<i32: 0, 0, 1, 0>} : (!T) -> !T
  "stencil.combine"() {dim = 0 : index, index = 3 : index,
      operandSegmentSizes = array<i32: 0, 0, 0, 0>} : () -> ()
  return
}
