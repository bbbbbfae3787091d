// Compiles C++ that was written for the control core.
#pragma once

#include "compiler/CodeGen/Backend.h"

namespace hilt {

/// With the runtime's flags and headers, and with line tables. Source that the
/// compiler rejects is Status::Invalid.
llvm::Expected<ObjectCode> compileDeviceSource(llvm::StringRef path);

} // namespace hilt
