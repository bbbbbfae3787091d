// RUN: hilt-opt %s --convert-stencil-to-loops --split-input-file --verify-diagnostics

!F = !stencil.field<[0,8]xf32>
!T = !stencil.temp<?xf32>
func.func @f(%f: !F) {
  // expected-error @+1 {{expected to have been removed by --stencil-normalize and --stencil-bufferize}}
  %t = stencil.load %f : !F -> !T
  return
}

// -----

!F = !stencil.field<[0,8]xf32>
func.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected a memref without layout or memory space, got '!llvm.ptr'}}
  %f = stencil.external_load %p : !llvm.ptr -> !F
  return
}
