// RUN: hilt-opt %s --check-core-types --split-input-file --verify-diagnostics -o /dev/null

func.func @at_the_limits() {
  %half = ub.poison : bf16
  %wide = ub.poison : i128
  %vector = ub.poison : vector<32x32xf32>
  %index = arith.constant -2147483648 : index
  return
}

// -----

// expected-error @+1 {{the control core has no 'memref<2xf80>': its floats are f16, bf16, f32 and f64}}
%0 = memref.alloc() : memref<2xf80>

// -----

// expected-error @+1 {{its integers have 1 to 128 bits}}
%0 = ub.poison : i129

// -----

// expected-error @+1 {{its vectors have a fixed size of at most 1024}}
%0 = ub.poison : vector<1025xf32>

// -----

// expected-error @+1 {{the index 4294967296 does not fit the control core's 32 bits}}
%0 = arith.constant 4294967296 : index
