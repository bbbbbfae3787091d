// RUN: hilt-opt %s --report-work --split-input-file --verify-diagnostics -o /dev/null

!field = !stencil.field<[-1,9]x[-1,5]xf32>
!temp = !stencil.temp<?x?xf32>

// Each of a billion steps adds 4 taps at 32 points. Both interiors are written. One is read, and
// of both halos the 2 * (8 + 4) cells that are no corners.
// expected-remark @+1 {{operations 96000000000, crossbar 0, read 320, written 256}}
func.func @time_loop(%a: !field, %b: !field) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 1000000000 : index
  scf.for %t = %c0 to %steps step %c1 iter_args(%from = %a, %to = %b) -> (!field, !field) {
    %old = stencil.load %from : !field -> !temp
    %new = stencil.apply(%u = %old : !temp) -> (!temp) {
      %w = stencil.access %u[-1, 0] : !temp
      %e = stencil.access %u[1, 0] : !temp
      %n = stencil.access %u[0, -1] : !temp
      %s = stencil.access %u[0, 1] : !temp
      %0 = arith.addf %w, %e : f32
      %1 = arith.addf %0, %n : f32
      %2 = arith.addf %1, %s : f32
      %quarter = arith.constant 0.25 : f32
      %mean = arith.mulf %2, %quarter : f32
      stencil.return %mean : f32
    }
    stencil.store %new to %to(<[0, 0], [8, 4]>) : !temp to !field
    scf.yield %to, %from : !field, !field
  }
  return
}

// -----

!field = !stencil.field<[-2,12]xf64>

// k * (u[-2] + u[0]) + (u[1] - k * u[-2]) + u[0] has two taps left, which reach 11 cells.
// expected-remark @+1 {{operations 10, crossbar 0, read 88, written 80}}
func.func @merged_taps(%a: !field, %b: !field, %factor: f64) {
  stencil.apply(%u = %a : !field, %k = %factor : f64) outs (%b : !field) {
    %far = stencil.access %u[-2] : !field
    %here = stencil.access %u[0] : !field
    %again = stencil.access %u[0] : !field
    %next = stencil.access %u[1] : !field
    %0 = arith.addf %far, %here : f64
    %1 = arith.mulf %k, %0 : f64
    %2 = arith.mulf %far, %k : f64
    %3 = arith.subf %next, %2 : f64
    %4 = arith.addf %1, %3 : f64
    %5 = arith.addf %4, %again : f64
    stencil.return %5 : f64
  } to <[0], [10]>
  return
}

// -----

!field = !stencil.field<[0,10]xf32>

// Without a swap, every step writes the same values.
// expected-remark @+1 {{operations 9, crossbar 0, read 40, written 36}}
func.func @repeated_step(%a: !field, %b: !field) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 7 : index
  scf.for %t = %c0 to %steps step %c1 {
    stencil.apply(%u = %a : !field) outs (%b : !field) {
      %here = stencil.access %u[0] : !field
      %next = stencil.access %u[1] : !field
      %sum = arith.addf %here, %next : f32
      stencil.return %sum : f32
    } to <[0], [9]>
  }
  return
}

// -----

!field = !stencil.field<[0,10]xf32>
!temp = !stencil.temp<?xf32>

// An absent element is not written.
// expected-remark @+1 {{operations 0, crossbar 0, read 0, written 0}}
func.func @absent(%b: !field) {
  %new = stencil.apply() -> (!temp) {
    %nothing = stencil.store_result : !stencil.result<f32>
    stencil.return %nothing : !stencil.result<f32>
  }
  stencil.store %new to %b(<[0], [10]>) : !temp to !field
  return
}
