// RUN: hilt-opt %s --convert-stencil-to-halo --split-input-file --verify-diagnostics

!f = !stencil.field<[0,9]xf32>
#halves = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @no_room_for_ghosts() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %in = halo.block #halves window <[0], [9]> ghosts [0] [0] : !f
    %out = halo.block #halves window <[0], [8]> ghosts [0] [0] : !f
    // expected-error @+1 {{needs points that neither its blocks nor their neighbours hold}}
    stencil.apply(%u = %in : !f) outs (%out : !f) {
      %east = stencil.access %u[1] : !f
      stencil.return %east : f32
    } to <[0], [8]>
  }
  return
}

// -----

!f = !stencil.field<[0,8]xf16>
func.func @obstacle(%out: !f) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{cannot run on the mesh: it has a field of f16}}
    stencil.apply() outs (%out : !f) {
      %zero = arith.constant 0.0 : f16
      stencil.return %zero : f16
    } to <[0], [8]>
  }
  return
}

// -----

!f = !stencil.field<[0,9]xf32>
#halves = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @load_past_the_window(%field: !f) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %block = halo.block #halves window <[0], [8]> ghosts [0] [0] : !f
    // expected-error @+1 {{must copy between global memory and the window of a block}}
    halo.load %field to %block on <[0], [9]> : !f
  }
  return
}
