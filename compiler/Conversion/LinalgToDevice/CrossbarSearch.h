// Chooses among the plans for a product.
#pragma once

#include "compiler/Conversion/LinalgToDevice/CrossbarPlan.h"

namespace hilt::offload {

/// The fastest plan for one of `products` that fits the scratchpad and keeps to
/// the machine's wishes, or the smallest if none fits.
CrossbarPlan planProduct(llvm::ArrayRef<Product> products,
                         const CrossbarMachine &machine);

} // namespace hilt::offload
