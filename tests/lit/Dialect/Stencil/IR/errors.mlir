// RUN: hilt-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected 1 to 3 axes, got 0}}
func.func private @f(!stencil.field<f32>)

// -----

// expected-error @+1 {{expected 1 to 3 axes, got 4}}
module attributes {test.value = #stencil.index<[0, 0, 0, 0]>} {}

// -----

// expected-error @+1 {{expected a coordinate within +-1073741824, got 2000000000}}
module attributes {test.value = #stencil.index<[2000000000]>} {}

// -----

// expected-error @+1 {{expected corners of one rank, got 1 and 2}}
module attributes {test.value = #stencil.bounds<[0], [1, 1]>} {}

// -----

// expected-error @+1 {{expected each upper bound to exceed its lower bound, got [4,4]}}
func.func private @f(!stencil.field<[4,4]xf32>)

// -----

// expected-error @+1 {{expected at most 2147483647 points}}
func.func private @f(!stencil.field<[0,65536]x[0,65536]xf32>)

// -----

// expected-error @+1 {{expected intervals on all axes or on none, got 1 of 2}}
func.func private @f(!stencil.temp<[0,4]x?xf32>)

// -----

// expected-error @+1 {{expected an element type from another dialect}}
func.func private @f(!stencil.temp<?x!stencil.result<f32>>)

// -----

!O = !stencil.field<?xf32>
func.func @f() {
  // expected-error @+1 {{expected a field with bounds, got}}
  %f = stencil.alloc : !O
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%f: !F) {
  // expected-error @+1 {{expected the bounds [0,8] to stay}}
  %g = stencil.cast %f : !F -> !stencil.field<[1,9]xf32>
  return
}

// -----

!O = !stencil.field<?xf32>
func.func @f(%o: !O) {
  // expected-error @+1 {{expected one rank and element type}}
  %g = stencil.cast %o : !O -> !stencil.field<[0,8]xf64>
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%m: memref<9xf32>) {
  // expected-error @+1 {{expected memory like 'memref<8xf32>', got 'memref<9xf32>'}}
  %f = stencil.external_load %m : memref<9xf32> -> !F
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%f: !F, %m: memref<8xi32>) {
  // expected-error @+1 {{expected memory like 'memref<8xf32>', got 'memref<8xi32>'}}
  stencil.external_store %f to %m : !F to memref<8xi32>
  return
}

// -----

!T = !stencil.temp<?xf32>
!O = !stencil.field<?xf32>
func.func @f(%o: !O) {
  // expected-error @+1 {{expected a field with bounds, as stencil.cast gives}}
  %t = stencil.load %o : !O -> !T
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%f: !F) {
  // expected-error @+1 {{reads [-1,8], which is outside the field's bounds [0,8]}}
  %t = stencil.load %f : !F -> !stencil.temp<[-1,8]xf32>
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%t: !T, %f: !F) {
  // expected-error @+1 {{writes [0,9], which is outside the field's bounds [0,8]}}
  stencil.store %t to %f(<[0], [9]>) : !T to !F
  return
}

// -----

!P = !stencil.temp<?x?xf32>
func.func @f(%t: !P, %f: !stencil.field<[0,8]x[0,8]xf32>) {
  // expected-error @+1 {{expected a range of rank 2, got rank 1}}
  stencil.store %t to %f(<[0], [8]>) : !P to !stencil.field<[0,8]x[0,8]xf32>
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected its operand to come from a stencil.apply or stencil.combine}}
  %u = stencil.buffer %t : !T -> !T
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%t: !T, %f: !F) {
  %r = stencil.combine 0 at 1 lower = (%t : !T) upper = (%t : !T) : !T
  // expected-error @+1 {{no other kind of user, got}}
  %u = stencil.buffer %r : !T -> !T
  stencil.store %r to %f(<[0], [8]>) : !T to !F
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected as many upper as lower operands, got 1 and 2}}
  %r = stencil.combine 0 at 1 lower = (%t, %t : !T, !T) upper = (%t : !T) : !T
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected 1 results, got 2}}
  %r:2 = stencil.combine 0 at 1 lower = (%t : !T) upper = (%t : !T) : !T, !T
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected an axis from 0 to 0, got 1}}
  %r = stencil.combine 1 at 1 lower = (%t : !T) upper = (%t : !T) : !T
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected an index within}}
  %r = stencil.combine 0 at 2000000000 lower = (%t : !T) upper = (%t : !T) : !T
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected '->' or 'outs'}}
  stencil.apply() {}
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%f: !F) {
  // expected-error @+1 {{expected a range after 'to', as it has outs}}
  stencil.apply() outs (%f : !F) {
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected an index within +-1073741824, got 2000000000}}
  %r = stencil.combine 0 at 2000000000 lower = (%t : !T) upper = (%t : !T) : !T
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expected results or outs, got neither}}
  stencil.apply() outs () {
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%f: !F) {
  // expected-error @+1 {{expected results or outs, got both}}
  %r = "stencil.apply"(%f) <{operandSegmentSizes = array<i32: 0, 1>}> ({
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }) : (!F) -> !T
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%f: !F) {
  // expected-error @+1 {{expected a range after 'to'}}
  stencil.apply() outs (%f : !F) {
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%f: !F) {
  // expected-error @+1 {{writes [0,9], which is outside the field's bounds [0,8]}}
  stencil.apply() outs (%f : !F) {
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  } to <[0], [9]>
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f() {
  // expected-error @+1 {{expected results with the same bounds}}
  %r:2 = stencil.apply() -> (!T, !stencil.temp<[0,8]xf32>) {
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected block arguments of types ('!stencil.temp<?xf32>'), got ()}}
  %r = "stencil.apply"(%t) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }) : (!T) -> !T
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f() {
  // expected-error @+1 {{expected its block to end with stencil.return}}
  %r = stencil.apply() -> (!T) {
    func.return
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    // expected-error @+1 {{expected not to be inside another stencil.apply}}
    %inner = stencil.apply() -> (!T) {
      %one = arith.constant 1.0 : f32
      stencil.return %one : f32
    }
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%x: f32) {
  // expected-note @+1 {{required by region isolation constraints}}
  %r = stencil.apply() -> (!T) {
    // expected-error @+1 {{using value defined outside the region}}
    stencil.return %x : f32
  }
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%f: !F) {
  %r = stencil.apply(%a = %f : !F) -> (!T) {
    // expected-error @+1 {{expected only stencil.access and stencil.dyn_access to use an apply's grids}}
    %u = stencil.load %a : !F -> !T
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%f: !F, %g: !F) {
  stencil.apply(%a = %f : !F) outs (%g : !F) {
    // expected-error @+1 {{reads [1,9], which is outside the field's bounds [0,8]}}
    %x = stencil.access %a[1] : !F
    stencil.return %x : f32
  } to <[0], [8]>
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{expected to be inside a stencil.apply}}
  %x = stencil.access %t[0] : !T
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %f = stencil.alloc : !F
    // expected-error @+1 {{expected to read an argument of its stencil.apply}}
    %x = stencil.access %f[0] : !F
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    // expected-error @+1 {{expected an offset of rank 1, got rank 2}}
    %x = stencil.access %a[0, 0] : !T
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
!P = !stencil.temp<?x?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!P) {
    // expected-error @+1 {{expected '_' for each missing axis, or a grid of rank 2, got rank 1}}
    %x = stencil.access %a[0] : !T
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    // expected-error @+1 {{expected an axis from 0 to 0, got 1}}
    %x = stencil.access %a[_, 0] : !T
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!P = !stencil.temp<?x?xf32>
func.func @f(%t: !P) {
  %r = stencil.apply(%a = %t : !P) -> (!P) {
    // expected-error @+1 {{expected a strictly rising offset_mapping}}
    %x = "stencil.access"(%a) {offset = #stencil.index<[0, 0]>, offset_mapping = #stencil.index<[1, 0]>} : (!P) -> f32
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %i = stencil.index 0 <[0]>
    // expected-error @+1 {{expected a point of rank 1, got rank 2}}
    %x = stencil.dyn_access %a[%i, %i] in <[0]> : <[0]> : !T
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %i = stencil.index 0 <[0]>
    // expected-error @+1 {{expected lb <= ub on every axis}}
    %x = stencil.dyn_access %a[%i] in <[1]> : <[0]> : !T
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    // expected-error @+1 {{expected an axis from 0 to 0, got 1}}
    %i = stencil.index 1 <[0]>
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %i = stencil.index 0 <[0]>
    // expected-error @+1 {{expected a value of type 'f32', got 'index'}}
    %x = "stencil.store_result"(%i) : (index) -> !stencil.result<f32>
    %zero = arith.constant 0.0 : f32
    stencil.return %zero : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %x = stencil.access %a[0] : !T
    // expected-error @+1 {{expected 2 operands, got 1}}
    stencil.return %x unroll <[2]> : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %x = stencil.access %a[0] : !T
    // expected-error @+1 {{expected positive unroll factors, got 0}}
    stencil.return %x unroll <[0]> : f32
  }
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %i = stencil.index 0 <[0]>
    // expected-error @+1 {{expected 'f32' for output 0, got 'index'}}
    stencil.return %i : index
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{expected two block arguments of type 'f32', got ()}}
  stencil.reduce %x init %x {
    stencil.yield %x : f32
  } : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{expected its block to end with stencil.yield}}
  stencil.reduce %x init %x {
  ^bb0(%a: f32, %b: f32):
    func.return
  } : f32
  return
}

// -----

func.func @f(%x: f32, %i: i32) {
  stencil.reduce %x init %x {
  ^bb0(%a: f32, %b: f32):
    // expected-error @+1 {{expected a value of type 'f32', got 'i32'}}
    stencil.yield %i : i32
  } : f32
  return
}
