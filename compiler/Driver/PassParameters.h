// The parameters of a configuration, in the form that pass options take.
#pragma once

#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Target/Config.h"

namespace hilt {

struct PassParameters {
  explicit PassParameters(const Config &config)
      : config(config), columns(config.getMesh().columns),
        rows(config.getMesh().rows),
        scratchpadBytes(1024 * get("hw.spm_kib") -
                        device::ReservedScratchpadBytes),
        maxOps(1024 * get("hw.imem_kib") / CodeBytesPerOp),
        strictFp(config.getBoolean("sw.strict_fp")),
        fuses(config.getChoice("sw.fusion") != "off") {}

  /// Every parameter's range lies within that of a pass option.
  unsigned get(llvm::StringRef key) const {
    return static_cast<unsigned>(config.getInteger(key));
  }

  /// An elementwise op takes 20 to 50 bytes, so this leaves room for the rest.
  static constexpr unsigned CodeBytesPerOp = 60;

  const Config &config;
  unsigned columns, rows;
  /// What is left for buffers beside the stack and the runtime's data.
  unsigned scratchpadBytes;
  /// How many elementwise ops the passes that add some may grow a program to.
  unsigned maxOps;
  bool strictFp;
  bool fuses;
};

} // namespace hilt
