// RUN: hilt-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{a flow has at least one element, and is of numbers}}
func.func private @an_empty_flow(!stream.flow<0, f32>)

// -----

// expected-error @below {{the sizes of the hardware must be positive}}
module attributes {stream.on = #stream.machine<rows = 0>} {}

// -----

func.func @no_stage() {
  // expected-error @below {{expects a stage}}
  stream.graph on #stream.machine<> {
  ^bb0:
  }
  return
}

// -----

func.func @a_stranger() {
  stream.graph on #stream.machine<> {
    // expected-error @below {{cannot be a member of a graph}}
    %zero = arith.constant 0 : i32
  }
  return
}

// -----

func.func @a_result_that_nothing_takes(%k: f32) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{has a result that no FIFO takes}}
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
  }
  return
}

// -----

func.func @stages_without_a_fifo(%k: f32) {
  stream.graph on #stream.machine<> {
    %in = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    // expected-error @below {{expects each flow to come through a FIFO}}
    %y = stream.stage "s" loops [8] ins(%in : !stream.flow<8, f32>)
        layouts [strided<[1]>, strided<[1]>] -> !stream.flow<8, f32> {
    ^bb0(%e: f32):
      stream.yield %e : f32
    }
  }
  return
}

// -----

func.func @a_reader_without_a_fifo(%a: memref<8xf32>) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{expects one FIFO, which takes all of it}}
    %x = stream.read "a" %a at 0 : memref<8xf32> -> <8, f32>
  }
  return
}

// -----

func.func @a_reader_of_another_type(%a: memref<8xi32>) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{expects global memory of 'f32', got 'memref<8xi32>'}}
    %x = stream.read "a" %a at 0 : memref<8xi32> -> <8, f32>
    %in = stream.fifo %x from 0 : <8, f32> -> <8, f32>
  }
  return
}

// -----

func.func @a_writer_of_a_reader(%a: memref<8xf32>) {
  stream.graph on #stream.machine<> {
    %x = stream.read "a" %a at 0 : memref<8xf32> -> <8, f32>
    %out = stream.fifo %x from 0 : <8, f32> -> <8, f32>
    // expected-error @below {{expects all of a stage's result}}
    stream.write %out to %a sizes [8] layout strided<[1]> : <8, f32> to memref<8xf32>
  }
  return
}

// -----

func.func @a_view_of_another_size(%a: memref<8xf32>, %k: f32) {
  stream.graph on #stream.machine<> {
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    %out = stream.fifo %y from 0 : <8, f32> -> <8, f32>
    // expected-error @below {{expects a view of 8 elements, with a stride for each size}}
    stream.write %out to %a sizes [4] layout strided<[1]> : <8, f32> to memref<8xf32>
  }
  return
}

// -----

func.func @a_view_of_other_rows(%a: memref<8xf32>, %k: f32) {
  stream.graph on #stream.machine<> {
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    %out = stream.fifo %y from 0 : <8, f32> -> <8, f32>
    // expected-error @below {{expects a view of 8 rows}}
    stream.write %out to %a sizes [2, 4] layout strided<[5, 1]> : <8, f32> to memref<8xf32>
  }
  return
}

// -----

func.func @a_fifo_from_outside(%y: !stream.flow<8, f32>) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{expects the result of a stage or a reader}}
    %out = stream.fifo %y from 0 : <8, f32> -> <8, f32>
  }
  return
}

// -----

func.func @a_fifo_without_a_consumer(%k: f32) {
  stream.graph on #stream.machine<> {
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    // expected-error @below {{expects one consumer}}
    %out = stream.fifo %y from 0 : <8, f32> -> <8, f32>
  }
  return
}

// -----

func.func @a_fifo_past_its_source(%a: memref<8xf32>, %k: f32) {
  stream.graph on #stream.machine<> {
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    // expected-error @below {{expects its result to be a part of}}
    %out = stream.fifo %y from 1 : <8, f32> -> <8, f32>
    stream.write %out to %a sizes [8] layout strided<[1]> : <8, f32> to memref<8xf32>
  }
  return
}

// -----

func.func @too_few_layouts(%a: memref<8xf32>) {
  stream.graph on #stream.machine<> {
    %x = stream.read "a" %a at 0 : memref<8xf32> -> <8, f32>
    %in = stream.fifo %x from 0 : <8, f32> -> <8, f32>
    // expected-error @below {{a layout with a stride for each loop}}
    %y = stream.stage "s" loops [8] ins(%in : !stream.flow<8, f32>)
        layouts [strided<[1]>] -> !stream.flow<8, f32> {
    ^bb0(%e: f32):
      stream.yield %e : f32
    }
  }
  return
}

// -----

func.func @a_tap_that_stands_still(%a: memref<8xf32>) {
  stream.graph on #stream.machine<> {
    %x = stream.read "a" %a at 0 : memref<8xf32> -> <8, f32>
    %in = stream.fifo %x from 0 : <8, f32> -> <8, f32>
    // expected-error @below {{expects the taps of a FIFO to advance together, with each row}}
    %y = stream.stage "s" loops [8] ins(%in : !stream.flow<8, f32>)
        layouts [strided<[0]>, strided<[1]>] -> !stream.flow<8, f32> {
    ^bb0(%e: f32):
      stream.yield %e : f32
    }
  }
  return
}

// -----

func.func @a_tap_past_its_fifo(%a: memref<8xf32>) {
  stream.graph on #stream.machine<> {
    %x = stream.read "a" %a at 0 : memref<8xf32> -> <8, f32>
    %in = stream.fifo %x from 0 : <8, f32> -> <8, f32>
    // expected-error @below {{expects taps that span all of}}
    %y = stream.stage "s" loops [8] ins(%in : !stream.flow<8, f32>)
        layouts [strided<[1], offset: 1>, strided<[1]>] -> !stream.flow<8, f32> {
    ^bb0(%e: f32):
      stream.yield %e : f32
    }
  }
  return
}

// -----

func.func @a_result_that_stands_still(%k: f32) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{expects a result to advance along just the loops that do not reduce}}
    %y = stream.stage "s" loops [8] layouts [strided<[0]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
  }
  return
}

// -----

func.func @rows_that_interleave(%k: f32) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{expects rows that follow each other within}}
    %y = stream.stage "s" loops [2, 4] layouts [strided<[1, 2]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
  }
  return
}

// -----

func.func @gaps_without_padding(%k: f32) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{leaves elements of a result unwritten}}
    %y = stream.stage "s" loops [4] layouts [strided<[2]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
  }
  return
}

// -----

func.func @a_body_of_another_type(%k: i32) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{expects a body from () to ('f32')}}
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : i32
    }
  }
  return
}

// -----

func.func @a_reduction_without_a_start(%k: f32) {
  stream.graph on #stream.machine<> {
    // expected-error @below {{expects an input for each result to start from}}
    %y = stream.stage "s" loops [8, 2] reduces [1] layouts [strided<[1, 0]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
  }
  return
}

// -----

func.func @crossbars_without_weights(%a: memref<8xf32>) {
  stream.graph on #stream.machine<> {
    %x = stream.read "a" %a at 0 : memref<8xf32> -> <8, f32>
    %in = stream.fifo %x from 0 : <8, f32> -> <8, f32>
    // expected-error @below {{expects a product with weights in a memref}}
    %y = stream.stage "s" loops [8] crossbars ins(%in : !stream.flow<8, f32>)
        layouts [strided<[1]>, strided<[1]>] -> !stream.flow<8, f32> {
    ^bb0(%e: f32):
      stream.yield %e : f32
    }
  }
  return
}

// -----

func.func @an_index_of_no_loop(%k: f32) {
  stream.graph on #stream.machine<> {
    %y = stream.stage "s" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      // expected-error @below {{expects a loop of a stage around it}}
      %j = stream.index 1
      stream.yield %k : f32
    }
  }
  return
}
