// The program of the tile that runs a stage.
#pragma once

#include "compiler/Conversion/StreamToDevice/StageTile.h"

namespace hilt::stream {

/// Builds, where the tile's builder stands:
///   load the inputs that are memrefs, and open the FIFOs
///   for each step: take its inputs, compute, put its results
void buildStageProgram(StageTile &tile);

} // namespace hilt::stream
