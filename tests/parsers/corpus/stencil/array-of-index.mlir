!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %0 = "stencil.apply"(%t) <{operandSegmentSizes = array<index<[1]>,
        offseum_apping = #stencil.index<[0]>} to <[0], [1]>
    %