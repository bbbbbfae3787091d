!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %0 = "stencil.apply"(%t) <{operandSegmentSizes = array<i32: 1, 0>}> ({
  ^0(%a: !T):
    %x = "stencil.access"(%a) {offset = #stencil.index<[1]>,
        offset_mapping = #stencil.index<[0]>} : (!T) -> f32
    %i = "stencil.index"() {dim = 0 : index, offset = #stencil.index<[2]>} : () -> index
    "stencil.return"(%x) : (f32) -> ()
  }) {bounds = #stencil.bounds<[0], [8]>} : (!T) -> !T
  return
}
