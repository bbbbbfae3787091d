// RUN: hilt-opt %s --device-lower-to-core --verify-diagnostics

func.func private @elsewhere(index, index, f32)

func.func @arguments_for_a_declaration(%a: f32) {
  // expected-error @below {{needs a func.func with a body to pass arguments to}}
  device.launch_func 1 by 1 @elsewhere(%a) : f32
  return
}
