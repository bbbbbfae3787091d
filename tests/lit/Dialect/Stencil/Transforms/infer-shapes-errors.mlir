// RUN: hilt-opt %s --stencil-infer-shapes --split-input-file --verify-diagnostics

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%f: !F) {
  // expected-note @+1 {{the field is loaded here}}
  %t = stencil.load %f : !F -> !T
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    // expected-error @+1 {{reads [-1,7], which is outside the field's bounds [0,8]}}
    %x = stencil.access %a[-1] : !T
    stencil.return %x : f32
  }
  stencil.store %r to %f(<[0], [8]>) : !T to !F
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%f: !F) {
  %r = stencil.apply(%a = %f : !F) -> (!T) {
    // expected-error @+1 {{reads [1,9], which is outside the field's bounds [0,8]}}
    %x = stencil.access %a[1] : !F
    stencil.return %x : f32
  }
  stencil.store %r to %f(<[0], [8]>) : !T to !F
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%f: !F) {
  %t = stencil.load %f : !F -> !T
  %r = stencil.apply(%a = %t : !T) -> (!T) {
    %i = stencil.index 0 <[8]>
    // expected-error @+1 {{reads only outside its field}}
    %x = stencil.dyn_access %a[%i] in <[8]> : <[8]> : !T
    stencil.return %x : f32
  }
  stencil.store %r to %f(<[0], [8]>) : !T to !F
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%r: !T, %f: !F) {
  // expected-error @+1 {{expected a temp that comes from a stencil operation, got an argument}}
  stencil.store %r to %f(<[0], [8]>) : !T to !F
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%f: !F, %c: i1) {
  %t = stencil.load %f : !F -> !T
  // expected-error @+1 {{cannot pass a temp; store it and pass the field}}
  %r = arith.select %c, %t, %t : !T
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has elements of type 'tensor<4xf32>', which cannot be kept in memory}}
  %f = stencil.alloc : !stencil.field<[0,8]xtensor<4xf32>>
  return
}
