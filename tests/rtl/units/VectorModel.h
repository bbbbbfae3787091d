// What a vector descriptor must do, one point at a time.
#pragma once

#include "tests/rtl/units/Bench.h"

namespace hilt::test {

uint32_t getElementBytes(regmap::Element element);

/// A reduction runs in order here, so only one that cannot round is comparable.
void runVectorJob(const VectorJob &job, MemoryModel &memory);

} // namespace hilt::test
