// RUN: hilt-opt %s --stencil-distribute | FileCheck %s --implicit-check-not=device.launch

!f = !stencil.field<[0,8]xf32>

// CHECK: hilt.declined = "it is not in buffer form"
func.func @value_form(%k: f32) {
  %r = stencil.apply(%s = %k : f32) -> (!stencil.temp<[0,8]xf32>) {
    stencil.return %s : f32
  }
  return
}

// CHECK: hilt.declined = "it is unrolled"
func.func @unrolled(%out: !f, %k: f32) {
  stencil.apply(%s = %k : f32) outs (%out : !f) {
    stencil.return %s, %s unroll <[2]> : f32, f32
  } to <[0], [8]>
  return
}

// CHECK: hilt.declined = "it takes a memref<f32>"
func.func @memref_operand(%out: !f, %k: memref<f32>) {
  stencil.apply(%m = %k : memref<f32>) outs (%out : !f) {
    %s = memref.load %m[] : memref<f32>
    stencil.return %s : f32
  } to <[0], [8]>
  return
}

// CHECK: hilt.declined = "it has a field of i64"
func.func @element(%out: !stencil.field<[0,8]xi64>, %k: i64) {
  stencil.apply(%s = %k : i64) outs (%out : !stencil.field<[0,8]xi64>) {
    stencil.return %s : i64
  } to <[0], [8]>
  return
}

// CHECK: hilt.declined = "it has a coordinate beyond 134217728"
!far = !stencil.field<[200000000,200000008]xf32>
func.func @far_away(%out: !far, %k: f32) {
  stencil.apply(%s = %k : f32) outs (%out : !far) {
    stencil.return %s : f32
  } to <[200000000], [200000008]>
  return
}

// CHECK: hilt.declined = "its body has a scf.if"
func.func @access_in_a_branch(%in: !f, %out: !f, %flag: i1) {
  stencil.apply(%u = %in : !f, %c = %flag : i1) outs (%out : !f) {
    %v = scf.if %c -> f32 {
      %centre = stencil.access %u[0] : !f
      scf.yield %centre : f32
    } else {
      %zero = arith.constant 0.0 : f32
      scf.yield %zero : f32
    }
    stencil.return %v : f32
  } to <[0], [8]>
  return
}

// CHECK: hilt.declined = "its body has a stencil.dyn_access"
func.func @dynamic_access(%in: !f, %out: !f) {
  stencil.apply(%u = %in : !f) outs (%out : !f) {
    %i = stencil.index 0 <[0]>
    %v = stencil.dyn_access %u[%i] in <[0]> : <[0]> : !f
    stencil.return %v : f32
  } to <[0], [8]>
  return
}
