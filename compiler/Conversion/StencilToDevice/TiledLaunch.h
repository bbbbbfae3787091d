// Builds the launch in which the tiles work through the blocks of a tiling.
#pragma once

#include "compiler/Conversion/StencilToDevice/Tiling.h"

namespace hilt::halo {

/// The launch stands before the last of the tiling's applies, which stay.
///   before: stencil.apply(%in) outs (%out) { ... }
///   after:  device.launch 4 by 4 {
///             device.pipeline %blocks_of_this_tile
///               load    { device.copy %in[block and halo] to %a }
///               compute { linalg.generic ins(views of %a) outs(%b) }
///               store   { device.copy %b to %out[block] }
///           }
void buildTiledLaunch(const Tiling &tiling);

} // namespace hilt::halo
