// Puts what a model allocates for its instances on huge pages.
#pragma once

#include <cstddef>

namespace hilt {

/// While it lives, the main thread's next `bytes` of allocations come from one
/// range that the system may back with huge pages. Filling small pages takes a
/// large mesh seconds, and a cycle would miss the TLB several times on each
/// tile.
///
/// Verilator allocates an instance itself, so this steers glibc's allocator.
class HugePages {
public:
  explicit HugePages(size_t bytes);
  HugePages(const HugePages &) = delete;
  HugePages &operator=(const HugePages &) = delete;
  ~HugePages();
};

} // namespace hilt
