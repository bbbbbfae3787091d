// RUN: hilt-opt %s --report-core-ops --split-input-file --verify-diagnostics

func.func @launches_are_left_alone(%x: memref<4xf32>) {
  // expected-remark @+1 {{linalg.exp runs on the control core: it is too small}}
  linalg.exp {hilt.declined = "it is too small"} ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  // expected-remark @+1 {{linalg.sqrt runs on the control core: no pass offloads this kind of op}}
  linalg.sqrt ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  device.launch 1 by 1 {
  ^bb0(%column: index, %row: index):
    %local = memref.alloc() : memref<4xf32, #device.scratchpad>
    linalg.abs ins(%local : memref<4xf32, #device.scratchpad>) outs(%local : memref<4xf32, #device.scratchpad>)
  }
  return
}

// -----

func.func @applies_are_reported(%field: !stencil.field<[0,4]xf32>, %value: f32) {
  // expected-remark @+1 {{stencil.apply runs on the control core}}
  stencil.apply(%v = %value : f32) outs (%field : !stencil.field<[0,4]xf32>) {
    stencil.return %v : f32
  } to <[0], [4]>
  return
}

// -----

func.func @only_loops_over_elements_are_reported(%x: memref<4xf32>, %n: index) {
  scf.for %outer = %n to %n step %n {
    // expected-remark @+1 {{scf.for runs on the control core: the units take linalg ops, not loops over elements}}
    scf.for %i = %n to %n step %n {
      %element = memref.load %x[%i] : memref<4xf32>
      memref.store %element, %x[%outer] : memref<4xf32>
    }
  }
  // expected-remark @+1 {{vector.load runs on the control core: the units take linalg ops, not ops on vectors}}
  %v = vector.load %x[%n] : memref<4xf32>, vector<4xf32>
  vector.store %v, %x[%n] : memref<4xf32>, vector<4xf32>
  return
}
