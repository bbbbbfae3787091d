// RUN: hilt-opt %s --convert-to-streams=crossbars=1 --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=stream.graph

// CHECK-LABEL: func.func @open_sizes(
// CHECK:         linalg.square
func.func @open_sizes(%a: memref<?xf32>, %b: memref<?xf32>) {
  // expected-remark @below {{'square0' is not streamed: its sizes are known only at run time}}
  linalg.square ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  return
}

// -----

!view = memref<256xf32, strided<[1], offset: ?>>

func.func @open_offset(%a: memref<512xf32>, %first: index, %b: memref<256xf32>) {
  %view = memref.subview %a[%first] [256] [1] : memref<512xf32> to !view
  // expected-remark @below {{its addresses are known only at run time}}
  linalg.square ins(%view : !view) outs(%b : memref<256xf32>)
  return
}

// -----

!view = memref<256xf32, strided<[16]>>

func.func @sparse_input(%a: memref<4096xf32>, %b: memref<256xf32>) {
  %view = memref.subview %a[0] [256] [16] : memref<4096xf32> to !view
  // expected-remark @below {{it skips most of an input}}
  linalg.square ins(%view : !view) outs(%b : memref<256xf32>)
  return
}

// -----

!view = memref<256xf32, strided<[-1], offset: 255>>

func.func @reversed_result(%a: memref<256xf32>, %b: memref<256xf32>) {
  %view = memref.subview %b[255] [256] [-1] : memref<256xf32> to !view
  // expected-remark @below {{it writes a result backwards}}
  linalg.square ins(%a : memref<256xf32>) outs(%view : !view)
  return
}

// -----

func.func @gather(%table: memref<64xf32>, %where: memref<256xindex>, %b: memref<256xf32>) {
  // expected-remark @below {{its body looks up a table or asserts}}
  linalg.map ins(%where : memref<256xindex>) outs(%b : memref<256xf32>) (%i: index, %unused: f32) {
    %element = memref.load %table[%i] : memref<64xf32>
    linalg.yield %element : f32
  }
  return
}

// -----

func.func @halves(%a: memref<256xi16>, %b: memref<256xi16>) {
  // expected-remark @below {{the vector unit cannot move i16}}
  linalg.copy ins(%a : memref<256xi16>) outs(%b : memref<256xi16>)
  return
}

// -----

!large = memref<512x512xf32>

func.func @large_transpose(%a: !large, %b: !large) {
  // expected-remark @below {{the buffers and FIFOs of 'transpose0' would not fit the scratchpad}}
  linalg.transpose ins(%a : !large) outs(%b : !large) permutation = [1, 0]
  return
}

// -----

func.func @many_weights(%x: memref<8x256xi8>, %w: memref<256x64xi8>, %y: memref<8x64xi32>) {
  // expected-remark @below {{its weights do not fit the crossbars of one tile}}
  linalg.matmul ins(%x, %w : memref<8x256xi8>, memref<256x64xi8>) outs(%y : memref<8x64xi32>)
  return
}

// -----

!bytes = memref<2x16x16xi8>

func.func @groups(%x: !bytes, %w: !bytes, %y: memref<2x16x16xi32>) {
  // expected-remark @below {{its groups have weights of their own}}
  linalg.batch_matmul ins(%x, %w : !bytes, !bytes) outs(%y : memref<2x16x16xi32>)
  return
}
