// Who last wrote the elements that a mismatch lists.
#pragma once

#include "harness/Testbed.h"
#include "harness/verdict/Verdict.h"

namespace hilt {

/// Gives the error of `judge` on the run that `testbed` made last, with a
/// witness that names each listed element's last writer.
///
/// Following every byte would slow the runs that pass. So the run is judged
/// once to learn which elements are listed, repeated, and judged again.
llvm::Error
judgeWithLastWriters(const Program &program, llvm::ArrayRef<Tensor> inputs,
                     Testbed &testbed,
                     llvm::function_ref<llvm::Error(Witness)> judge);

} // namespace hilt
