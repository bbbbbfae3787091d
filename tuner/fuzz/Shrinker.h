// Makes a list of choices shorter and smaller while it keeps failing.
#pragma once

#include "tuner/fuzz/Dice.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace hilt {

/// `stillFails` gives the choices that it really made, if they fail as before.
/// Once it no longer does for any small change, they are returned.
Dice::Rolls
shrink(Dice::Rolls rolls,
       llvm::function_ref<std::optional<Dice::Rolls>(const Dice::Rolls &)>
           stillFails);

} // namespace hilt
