// How the options of stencil-distribute steer the layout of one loop.

// DEFINE: %{options} =
// DEFINE: %{prefix} =
// DEFINE: %{run} = hilt-opt %s --stencil-distribute='vector-width=4 %{options}' \
// DEFINE:   --mlir-print-local-scope --mlir-print-op-on-diagnostic=false 2>&1 \
// DEFINE:   | FileCheck %s --check-prefix=%{prefix}

// REDEFINE: %{options} = columns=4 rows=4 block=8,6
// REDEFINE: %{prefix} = BLOCK
// RUN: %{run}
// BLOCK: halo.block {{.+}} tiles = [{{2, 3|3, 2}}]> {{.+}} ghosts [0, 0] [0, 0]

// Terms that may not be reordered cannot be folded.
// REDEFINE: %{options} = columns=4 rows=4 block=8,6 strict-fp
// REDEFINE: %{prefix} = STRICT
// RUN: %{run}
// STRICT: halo.block {{.+}} ghosts [3, 0] [1, 1]

// Nor can a tap that reaches past the next block.
// REDEFINE: %{options} = columns=8 rows=1 block=2
// REDEFINE: %{prefix} = THIN
// RUN: %{run}
// THIN: halo.block {{.+}} tiles = [8, 1]> {{.+}} ghosts [3, 0] [1, 0]

// REDEFINE: %{options} = columns=4 rows=4 block=2,2
// REDEFINE: %{prefix} = MANY
// RUN: %{run}
// MANY:     remark: {{.+}} at every step: no rectangle of tiles has one for each block of that shape
// MANY-NOT: device.launch

// Nothing is read below axis 1, so the ring has three sides.
// REDEFINE: %{options} = columns=4 rows=4 ring
// REDEFINE: %{prefix} = RING
// RUN: %{run}
// RING: tiles = [4, 4], ring = [1, 1, 0, 1]>

// REDEFINE: %{options} = ring
// REDEFINE: %{prefix} = NO-RING
// RUN: %{run}
// NO-RING: remark: there are no border tiles
// NO-RING: tiles = [1, 1]>

// REDEFINE: %{options} = columns=4 rows=4 ring block=2,2
// REDEFINE: %{prefix} = TILED-RING
// RUN: %{run}
// TILED-RING: remark: there are no border tiles: the domain is tiled

// Two blocks of 20 by 17 points.
// REDEFINE: %{options} = scratchpad-bytes=2720
// REDEFINE: %{prefix} = FITS
// RUN: %{run}
// FITS: device.launch
// REDEFINE: %{options} = scratchpad-bytes=2719
// REDEFINE: %{prefix} = FULL
// RUN: %{run}
// FULL:     remark: {{.+}} at every step: each tile would need 2720 bytes for them, but has 2719
// FULL-NOT: device.launch

// RUN: not hilt-opt %s --stencil-distribute=chunks=0 2>&1 | FileCheck %s --check-prefix=ZERO
// ZERO: error: the option 'chunks' must be at least 1

!f = !stencil.field<[-3,17]x[0,17]xf32>
func.func @sweep(%a: !f, %b: !f, %k: f32, %first: index, %end: index, %n: index) {
  %r:2 = scf.for %t = %first to %end step %n iter_args(%old = %a, %new = %b) -> (!f, !f) {
    stencil.apply(%u = %old : !f, %w = %k : f32) outs (%new : !f) {
      %west = stencil.access %u[-3, 0] : !f
      %east = stencil.access %u[1, 0] : !f
      %south = stencil.access %u[0, 1] : !f
      %one = math.fma %w, %west, %w : f32
      %two = math.fma %w, %east, %one : f32
      %three = math.fma %w, %south, %two : f32
      stencil.return %three : f32
    } to <[0, 0], [16, 16]>
    scf.yield %new, %old : !f, !f
  }
  return
}
