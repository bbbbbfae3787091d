// Reads the declaration of a parameter from a target file.
#pragma once

#include "compiler/Support/Toml.h"
#include "compiler/Target/Parameter.h"

namespace hilt {

/// Applies the keys of `table` to `parameter`, which has its name already. If
/// it is `inherited`, it keeps its type and whatever `table` leaves out. The
/// names in a default are not looked up.
llvm::Error readParameter(const toml::table &table, bool inherited,
                          Parameter &parameter);

/// Whether `name` can be that of a Verilog module or parameter.
bool isIdentifier(llvm::StringRef name);

/// Whether `table` is a whole declaration of a parameter whose type is not
/// `type`, rather than changes to one that is.
bool declaresOtherType(const toml::table &table, ParameterType type);

} // namespace hilt
