// RUN: hilt-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected an axis and a count for the mesh's columns and for its rows}}
#p = #halo.partition<domain = <[0], [8]>, axes = [0], tiles = [2]>

// -----

// expected-error @+1 {{the domain has a coordinate beyond 134217728}}
#p = #halo.partition<domain = <[0], [200000000]>, axes = [0, 0], tiles = [1, 1]>

// -----

// expected-error @+1 {{the domain has no axis 1}}
#p = #halo.partition<domain = <[0], [8]>, axes = [0, 1], tiles = [1, 1]>

// -----

// expected-error @+1 {{expected from 1 to 8 cells on axis 0}}
#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [3, 3]>

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @other_launch() {
  device.launch 1 by 2 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{must be inside a launch of 2 by 1 tiles}}
    %b = halo.block #p window <[0], [8]> ghosts [0] [0] : !stencil.field<[0,8]xf32>
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @ghosts_of_another_rank() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{expects a field and ghosts of the partition's rank, 1}}
    %b = halo.block #p window <[0], [8]> ghosts [0, 0] [0] : !stencil.field<[0,8]xf32>
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @element() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{cannot hold 'index'}}
    %b = halo.block #p window <[0], [8]> ghosts [0] [0] : !stencil.field<[0,8]xindex>
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @far_window() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{has a coordinate beyond 134217728}}
    %b = halo.block #p window <[0], [200000000]> ghosts [0] [0] : !stencil.field<[0,8]xf32>
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @window_outside_field() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{names [0,9], outside}}
    %b = halo.block #p window <[0], [9]> ghosts [0] [0] : !stencil.field<[0,8]xf32>
  }
  return
}

// -----

func.func @load_outside_field(%f: !stencil.field<[0,8]xf32>) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{names [-1,8], outside}}
    halo.load %f to %f on <[-1], [8]> : !stencil.field<[0,8]xf32>
  }
  return
}

// -----

func.func @face_in_global_memory(%m: memref<1xf32>) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{must send from the scratchpad}}
    %f = halo.face low 0 receive [%x] within [1] send %m : memref<1xf32>
  }
  return
}

// -----

!spm = memref<?xf32, #device.scratchpad>
func.func @face_of_another_rank(%m: !spm) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{expects 1 sizes and bounds}}
    %f = halo.face low 0 receive [%x, %y] within [1] send %m : !spm
  }
  return
}

// -----

!spm = memref<?xf32, #device.scratchpad>
func.func @face_on_missing_axis(%m: !spm) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{has no axis 1}}
    %f = halo.face low 1 receive [%x] within [1] send %m : !spm
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @no_face() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{expects a face}}
    halo.exchange over #p chunks 1 {
    } then {
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
!spm = memref<?xf32, #device.scratchpad>
func.func @unknown_face(%f: !halo.face) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{expects results of halo.face}}
    halo.exchange %f over #p chunks 1 {
    ^bb0(%part: !spm, %begin: index, %end: index):
    } then {
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [1, 1]>
!spm = memref<?xf32, #device.scratchpad>
func.func @axis_not_cut(%m: !spm) {
  device.launch 1 by 1 {
  ^bb0(%x: index, %y: index):
    %f = halo.face low 0 receive [%x] within [1] send %m : !spm
    // expected-error @+1 {{has a face on axis 0, which is not cut}}
    halo.exchange %f over #p chunks 1 {
    ^bb0(%part: !spm, %begin: index, %end: index):
    } then {
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
!spm = memref<?xf32, #device.scratchpad>
func.func @repeated_face(%m: !spm) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %f = halo.face low 0 receive [%x] within [1] send %m : !spm
    // expected-error @+1 {{has two faces from one neighbour}}
    halo.exchange %f, %f over #p chunks 1 {
    ^bb0(%part: !spm, %begin: index, %end: index):
    } then {
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
!spm = memref<?xf32, #device.scratchpad>
func.func @region_arguments(%m: !spm) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %f = halo.face low 0 receive [%x] within [1] send %m : !spm
    // expected-error @+1 {{expects its first region to take}}
    halo.exchange %f over #p chunks 1 {
    ^bb0(%part: !spm):
    } then {
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
!spm = memref<?xf32, #device.scratchpad>
func.func @used_result(%m: !spm) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %f = halo.face low 0 receive [%x] within [1] send %m : !spm
    // expected-error @+1 {{cannot commute an op with effects whose result is used}}
    halo.exchange %f over #p chunks 1 commutes {
    ^bb0(%part: !spm, %begin: index, %end: index):
    } then {
      %v = memref.load %m[%x] : !spm
      memref.store %v, %m[%y] : !spm
    }
  }
  return
}

// -----

// expected-error @+1 {{expected a ring of two flags for each axis}}
#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [4, 1], ring = [2, 0]>

// -----

// expected-error @+1 {{expected from 3 to 10 cells on axis 0}}
#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1], ring = [1, 1]>

// -----

#p = #halo.partition<domain = <[0, 0], [8, 8]>, axes = [0, 1], tiles = [2, 1]>
func.func @no_such_axis() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{must lie along rising axes of the partition}}
    %b = halo.block #p window <[0], [8]> ghosts [0] [0] read_only along [2] : !stencil.field<[0,8]xf32>
  }
  return
}

// -----

#p = #halo.partition<domain = <[0, 0], [8, 8]>, axes = [0, 1], tiles = [2, 1]>
func.func @writable_line() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{must be read-only, as it is of lower rank}}
    %b = halo.block #p window <[0], [8]> ghosts [0] [0] along [1] : !stencil.field<[0,8]xf32>
  }
  return
}

// -----

#p = #halo.partition<domain = <[0, 0], [8, 8]>, axes = [0, 1], tiles = [2, 1]>
func.func @nothing_yielded(%out: memref<8xf32, #device.scratchpad>) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{expects its second region alone to yield, a result for each of 1 outs}}
    halo.exchange over #p chunks 1 outs(%out : memref<8xf32, #device.scratchpad>) {
    } then {
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0, 0], [8, 8]>, axes = [0, 1], tiles = [2, 1]>
func.func @other_shape(%out: memref<8xf32, #device.scratchpad>, %r: memref<9xf32, #device.scratchpad>) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{cannot store 'memref<9xf32, #device.scratchpad>' into}}
    halo.exchange over #p chunks 1 outs(%out : memref<8xf32, #device.scratchpad>) {
    } then {
      halo.yield %r : memref<9xf32, #device.scratchpad>
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
!row = memref<8xf32, #device.scratchpad>
func.func @result_from_inside(%out: !row) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{expects results from outside its regions}}
    halo.exchange over #p chunks 1 outs(%out : !row) {
    } then {
      %result = memref.alloc() : !row
      halo.yield %result : !row
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
!spm = memref<?x?xf32, #device.scratchpad>
func.func @axis_beyond_the_partition(%m: !spm) {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    %f = halo.face low 1 receive [%x, %x] within [1, 1] send %m : !spm
    // expected-error @+1 {{has a face on axis 1, which is not cut}}
    halo.exchange %f over #p chunks 1 {
    ^bb0(%part: !spm, %begin: index, %end: index):
    } then {
    }
  }
  return
}

// -----

#p = #halo.partition<domain = <[0], [8]>, axes = [0, 0], tiles = [2, 1]>
func.func @nothing_to_exchange() {
  device.launch 2 by 1 {
  ^bb0(%x: index, %y: index):
    // expected-error @+1 {{expects a face or a result}}
    halo.exchange over #p chunks 1 {
    } then {
    }
  }
  return
}
