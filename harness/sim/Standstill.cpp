#include "harness/sim/Standstill.h"

#include "llvm/Support/Errno.h"

#include <sys/wait.h>
#include <unistd.h>

namespace hilt {

uint64_t Standstill::sumWork() const {
  uint64_t sum = 0;
  for (unsigned counter = 0; counter < status::NumCounters; ++counter)
    if (((status::CycleCounters >> counter) & 1) == 0)
      for (unsigned tile = 0; tile < mesh.getShape().getNumTiles(); ++tile)
        if (!mesh.getStatus(tile).asleep)
          sum += mesh.probe(status::ProbeCounters + counter, tile);
  return sum;
}

bool Standstill::check(uint64_t cycle) {
  const uint64_t before = std::exchange(work, sumWork());
  interval = work == before ? 2 * interval : LeastInterval;
  nextCheck = cycle + interval;
  return work == before && prove();
}

bool Standstill::prove() const {
  // The proof clocks the tiles, so it gets a copy of them.
  const pid_t child = fork();
  if (child == 0)
    _exit(mesh.goesInCircles() ? EXIT_SUCCESS : EXIT_FAILURE);
  int status = 0;
  return child > 0 &&
         llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) == child &&
         WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS;
}

} // namespace hilt
