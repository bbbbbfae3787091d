#include "harness/sim/HugePages.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>

namespace hilt {

HugePages::HugePages(size_t bytes) {
  constexpr size_t PageBytes = 2 << 20;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  void *range = nullptr;
  if (posix_memalign(&range, PageBytes, bytes) == 0)
    madvise(range, bytes, MADV_HUGEPAGE);
  std::free(range);
}

HugePages::~HugePages() {
  // Where glibc's own tuning would end up. The instances of a small mesh then
  // stay with the process, for its next run.
  mallopt(M_MMAP_MAX, 65536);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

} // namespace hilt
