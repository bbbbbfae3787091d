// RUN: hilt-opt %s --convert-linalg-to-device --convert-copies-to-device --report-core-ops \
// RUN:   --verify-diagnostics -o /dev/null

!whole = memref<16x64xf32>
!row = memref<64xf32, strided<[1], offset: ?>>

func.func @rows_that_are_sure_to_differ_are_apart(%a: !whole, %i: index, %j: index) {
  %c1 = arith.constant 1 : index
  %next = arith.addi %i, %c1 : index
  %this = memref.subview %a[%i, 0] [1, 64] [1, 1] : !whole to !row
  %below = memref.subview %a[%next, 0] [1, 64] [1, 1] : !whole to !row
  %any = memref.subview %a[%j, 0] [1, 64] [1, 1] : !whole to !row
  linalg.add ins(%this, %below : !row, !row) outs(%below : !row)
  linalg.copy ins(%below : !row) outs(%this : !row)
  // expected-remark @below {{its result may overlap another operand}}
  linalg.abs ins(%this : !row) outs(%any : !row)
  return
}

!long = memref<99xf32>
!even = memref<32xf32, strided<[2]>>
!odd = memref<32xf32, strided<[2], offset: 1>>
!thirds = memref<32xf32, strided<[3], offset: 1>>
!backwards = memref<32xf32, strided<[-1], offset: 80>>

func.func @interleaved_elements_are_apart(%a: !long) {
  %even = memref.subview %a[0] [32] [2] : !long to !even
  %odd = memref.subview %a[1] [32] [2] : !long to !odd
  %thirds = memref.subview %a[1] [32] [3] : !long to !thirds
  %backwards = memref.subview %a[80] [32] [-1] : !long to !backwards
  linalg.abs ins(%even : !even) outs(%odd : !odd)
  // expected-remark @below {{its result may overlap another operand}}
  linalg.abs ins(%even : !even) outs(%thirds : !thirds)
  // expected-remark @below {{its result may overlap another operand}}
  linalg.abs ins(%backwards : !backwards) outs(%even : !even)
  return
}

!repeated = memref<16x64xf32, strided<[0, 1]>>
!windows = memref<16x64xf32, strided<[63, 1]>>

func.func @only_an_input_may_overlap_itself(%a: !whole, %repeated: !repeated, %windows: !windows) {
  linalg.add ins(%repeated, %windows : !repeated, !windows) outs(%a : !whole)
  // expected-remark @below {{elements of its result may share memory}}
  linalg.abs ins(%a : !whole) outs(%repeated : !repeated)
  // expected-remark @below {{elements of its result may share memory}}
  linalg.copy ins(%a : !whole) outs(%windows : !windows)
  return
}

!turning = memref<8x8xf32, strided<[?, ?]>>

func.func @a_view_that_a_loop_transposes_stays_in_its_buffer(%a: !turning, %b: !turning, %n: index) {
  scf.for %step = %n to %n step %n iter_args(%view = %a) -> !turning {
    linalg.abs ins(%view : !turning) outs(%b : !turning)
    // expected-remark @below {{its result may overlap another operand}}
    linalg.abs ins(%view : !turning) outs(%a : !turning)
    %turned = memref.transpose %view (i, j) -> (j, i) : !turning to !turning
    scf.yield %turned : !turning
  }
  return
}
