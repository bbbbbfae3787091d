// RUN: hilt-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{as in <[1, 0]>; older xDSL wrote <1, 0>}}
module attributes {test.value = #stencil.index<1, 0>} {}

// -----

// expected-error @+1 {{a size alone is the Open Earth Compiler's spelling}}
func.func private @f(!stencil.field<72x72x72xf64>)

// -----

// expected-error @+1 {{a size alone is the Open Earth Compiler's spelling}}
func.func private @f(!stencil.temp<0x?x0xf64>)

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%t: !T, %f: !F) {
  // expected-error @+1 {{older xDSL wrote ([0] : [8])}}
  stencil.store %t to %f([0] : [8]) : !T to !F
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%t: !T, %f: !F) {
  // expected-error @+1 {{requires attribute 'bounds'}}
  "stencil.store"(%t, %f) {lb = #stencil.index<[0]>, ub = #stencil.index<[8]>} : (!T, !F) -> ()
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f(%t: !T) {
  // expected-error @+1 {{older xDSL wrote one type only}}
  %u = stencil.buffer %t : !T
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!O = !stencil.field<?xf32>
func.func @f(%o: !O) {
  // expected-error @+1 {{bounds on the cast are the Open Earth Compiler's spelling}}
  %f = stencil.cast %o([0] : [8]) : (!O) -> !F
  return
}

// -----

!T = !stencil.temp<?xf32>
func.func @f() {
  // expected-error @+1 {{a bare type is the Open Earth Compiler's spelling}}
  %r = stencil.apply() -> !T {}
  return
}
