// What one of the doctor's checks found.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <string>

namespace hilt {

enum class Health {
  Ok,
  /// Kernels and sweeps run, but some feature does not, or data is at risk.
  Warning,
  Failed,
};

llvm::StringRef toString(Health health);

struct Finding {
  /// Ok with the text of `outcome`, or else `ifBad` with that of its error.
  static Finding of(llvm::StringRef subject,
                    llvm::Expected<std::string> outcome, Health ifBad,
                    const llvm::Twine &remedy);

  std::string subject;
  Health health = Health::Ok;
  std::string detail;
  /// What the user can do. Empty if all is well.
  std::string remedy;
};

llvm::json::Value toJSON(const Finding &finding);

} // namespace hilt
