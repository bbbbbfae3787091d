// RUN: hilt-opt %s --stream-schedule --verify-diagnostics
// RUN: hilt-opt %s --stream-size-fifos --verify-diagnostics

// The sum of x[i] and x[2 * i]: one FIFO would have to grow with the length of x.
func.func @paths_that_join_at_two_rates(%k: f32, %out: memref<4xf32>) {
  // expected-error @below {{has stages that cannot advance together}}
  stream.graph on #stream.machine<columns = 2> {
    %x = stream.stage "x" loops [8] layouts [strided<[1]>] -> !stream.flow<8, f32> {
      stream.yield %k : f32
    }
    %slow = stream.fifo %x from 0 : <8, f32> -> <4, f32>
    %fast = stream.fifo %x from 0 : <8, f32> -> <7, f32>
    %y = stream.stage "sum" loops [4] ins(%slow, %fast : !stream.flow<4, f32>, !stream.flow<7, f32>)
        layouts [strided<[1]>, strided<[2]>, strided<[1]>] -> !stream.flow<4, f32> {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      stream.yield %sum : f32
    }
    %result = stream.fifo %y from 0 : <4, f32> -> <4, f32>
    stream.write %result to %out sizes [4] layout strided<[1]> : <4, f32> to memref<4xf32>
  }
  return
}
