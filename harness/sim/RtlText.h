// A target's RTL as it stands now, in one piece of text.
#pragma once

#include "compiler/Target/RtlSources.h"

namespace hilt {

struct RtlText {
  /// Verilator's preprocessor resolves the includes, if there are any.
  static llvm::Expected<RtlText> read(const RtlSources &rtl);

  /// Its `line directives name the files, for Verilator's messages. It still
  /// needs the flags of getDefineFlags().
  std::string text;
  /// Of the contents of the sources and of all that they include, and not of
  /// their paths or their times.
  std::string hash;
  /// By the files' names, with a folder where two have the same.
  std::map<std::string, std::string> fileHashes;
};

std::vector<std::string> getDefineFlags(const RtlSources &rtl);

} // namespace hilt
