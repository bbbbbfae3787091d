// DEFINE: %{graphs} = hilt-opt %s --convert-to-streams=columns=3 --stream-compose \
// DEFINE:   --stream-schedule=step-elements=8
// RUN: %{graphs} --stream-size-fifos --mlir-print-local-scope | FileCheck %s
// RUN: %{graphs} --stream-size-fifos="depth=3 depths=square0_sub0=5,sub0_store=0" \
// RUN:   | FileCheck %s --check-prefix=FORCED
// RUN: not %{graphs} --stream-size-fifos=depths=square0_sub=5 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not %{graphs} --stream-size-fifos=depths=square0_sub0 2>&1 | FileCheck %s --check-prefix=SYNTAX

// Before sub0 can start, square0 must give the 200 elements that negf0 drops, a
// step for negf0, and one for sub0. That FIFO also holds the 200 that sub0 drops
// at the end, and a step of sub0 itself: 424 elements, in words of 4.
// CHECK:      stream.fifos
// CHECK-SAME:   name = "arg0_square0", depth = 90, safeDepth = 1, backed = true
// CHECK-SAME:   name = "square0_negf0", depth = 54, safeDepth = 54, backed = true
// CHECK-SAME:   name = "negf0_sub0", depth = 16, safeDepth = 4, backed = false
// CHECK-SAME:   name = "square0_sub0", depth = 106, safeDepth = 106, backed = true
// CHECK-SAME:   name = "sub0_store", depth = 16, safeDepth = 1, backed = false

// FORCED: stream.fifo "arg0_square0" {{.*}} depth 3 :
// FORCED: stream.fifo "square0_sub0" {{.*}} depth 5 :
// FORCED: stream.fifo "sub0_store" {{.*}} depth 16 :

// NAME: a depth is set for 'square0_sub', but there is no such stream; did you mean 'square0_sub0'?
// SYNTAX: expected NAME=DEPTH, found 'square0_sub0'

!long = memref<1200xf32>
!short = memref<1000xf32>
!early = memref<1000xf32, strided<[1]>>
!late = memref<1000xf32, strided<[1], offset: 200>>

func.func @the_short_path_holds_what_the_long_one_skips(%a: !long, %d: !short) {
  %b = memref.alloc() : !long
  %c = memref.alloc() : !short
  linalg.square ins(%a : !long) outs(%b : !long)
  %early = memref.subview %b[0] [1000] [1] : !long to !early
  %late = memref.subview %b[200] [1000] [1] : !long to !late
  linalg.negf ins(%late : !late) outs(%c : !short)
  linalg.sub ins(%c, %early : !short, !early) outs(%d : !short)
  return
}
