// RUN: hilt-opt %s --split-input-file --verify-diagnostics --convert-streams-to-device

func.func @no_depth(%k: f32, %a: memref<8xf32>) {
  stream.graph on #stream.machine<> {
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    // expected-error @below {{has no depth}}
    %out = stream.fifo %y from 0 : <8, f32> -> <8, f32>
    stream.write %out to %a sizes [8] layout strided<[1]> : <8, f32> to memref<8xf32>
  }
  return
}

// -----

func.func @too_many_copies(%k: f32, %a: memref<8xf32>) {
  // expected-error @below {{has more copies than the mesh has room for}}
  stream.graph on #stream.machine<> copies 2 {
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    %out = stream.fifo %y from 0 depth 1 : <8, f32> -> <8, f32>
    stream.write %out to %a sizes [8] layout strided<[1]> : <8, f32> to memref<8xf32>
  }
  return
}

// -----

func.func @too_long_a_step(%k: f32, %a: memref<8xf32>) {
  // expected-error @below {{cannot run: the buffers and FIFOs of 's' would not fit the scratchpad}}
  stream.graph on #stream.machine<scratchpadBytes = 16> {
    %y = stream.stage "s" loops [8] step 8 layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    %out = stream.fifo %y from 0 depth 1 : <8, f32> -> <8, f32>
    stream.write %out to %a sizes [8] layout strided<[1]> : <8, f32> to memref<8xf32>
  }
  return
}
