// A FIFO of a streamed kernel, as users see it.
#pragma once

#include <cstdint>
#include <string>

namespace hilt {

struct StreamInfo {
  std::string name;
  /// In words of `sw.vector_width` elements.
  int64_t depth = 0;
  /// If no stream is shallower than this, the kernel cannot deadlock.
  int64_t safeDepth = 0;
  /// Whether it lies in the scratchpad, being deeper than `hw.fifo_depth`.
  bool backed = false;
  /// After a deadlock: whether it is full, and shallower than is safe.
  bool blocks = false;
};

/// The parameter that forces the depth of one stream.
inline std::string getDepthKey(const std::string &stream) {
  return "sw.stream_depth." + stream;
}

} // namespace hilt
