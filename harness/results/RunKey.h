// What decides the course of a simulation, once the kernel is compiled.
#pragma once

#include "compiler/Driver/Program.h"
#include "compiler/Target/Config.h"

namespace hilt {

/// Compares runs of one suite, on one target's RTL, with the same options.
struct RunKey {
  /// The programs must come from compileWithOutline().
  static RunKey get(llvm::ArrayRef<const Program *> programs,
                    const Config &config);

  /// Whether a run with this key may turn out to stand for one with `other`.
  bool mayStandFor(const RunKey &other) const;

  /// Two runs with the same one are alike in every cycle. It covers the
  /// programs, and the hardware but for FIFO storage that they leave unused.
  std::string run;
  /// The same, but for the sizes of the elastic FIFOs, which FifoOutline
  /// defines. A run in which no FIFO refused a push is like any other with this
  /// key in which none is smaller. Empty if there are none.
  std::string fifos;
  std::vector<int64_t> fifoSizes;
};

llvm::json::Value toJSON(const RunKey &key);
bool fromJSON(const llvm::json::Value &value, RunKey &key,
              llvm::json::Path path);

/// Whether it does more than steer the compiler.
bool isHardware(const Parameter &parameter);

/// Equal for configurations of one target that differ only in the compiler's
/// parameters.
std::string hashHardware(const Config &config);

} // namespace hilt
