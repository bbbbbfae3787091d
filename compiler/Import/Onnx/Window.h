// The sliding window of a convolution or a pool, on channels-last arrays.
#pragma once

#include "compiler/Import/Onnx/NodeContext.h"

namespace hilt::onnx_import {

/// [n, c, spatial...] as a row-major [n, spatial..., c].
Array toChannelsLast(ArrayBuilder &b, const Array &x);
/// Puts the axes back, and moves nothing.
Array fromChannelsLast(const Array &x);

/// Each list has an entry for each spatial axis.
struct Window {
  /// From the node's attributes and its first input, of rank 3 or more.
  static Expected<Window> get(const NodeContext &node,
                              ArrayRef<int64_t> kernel);

  int64_t getRank() const { return kernel.size(); }

  /// [batch, output..., channels...].
  Shape getResultShape(int64_t batch, ArrayRef<int64_t> channels) const;

  /// Adds the margins that the windows reach to [n, spatial..., c].
  Array pad(ArrayBuilder &b, const Array &x, const Array &value) const;

  /// Of the batch and the spatial axes of the padded input. The loops start
  /// with the batch and the output, and those of the kernel at `firstTap`.
  Subscripts getSubscripts(ArrayBuilder &b, int64_t firstTap) const;

  Shape kernel, strides, dilations;
  /// The padding that the node asks for.
  Shape before, after;
  /// How far ceil_mode takes the last window beyond that.
  Shape overhang;
  Shape output;
};

} // namespace hilt::onnx_import
