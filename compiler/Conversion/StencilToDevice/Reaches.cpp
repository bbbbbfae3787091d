#include "compiler/Conversion/StencilToDevice/Reaches.h"

namespace hilt::halo {

using stencil::Box;
using stencil::Point;

Box Reaches::getOwnPoint(unsigned rank) {
  return {Point(rank, 0), Point(rank, 1)};
}

Reaches::Reaches(const GroupUsage &usage) {
  unsigned rank = usage.getRank();
  const Box none{Point(rank, 0), Point(rank, 0)};
  domain = none;
  for (const FieldUsage &field : usage.fields) {
    fields.push_back(field.stores.empty() ? none : getOwnPoint(rank));
    for (const FieldUsage::Store &store : field.stores)
      domain = domain.hull(store.range);
  }
  if (domain.isEmpty())
    domain = usage.domain;

  // Needs flow from the stores back to the loads.
  applies.resize(usage.applies.size(), none);
  for (auto [apply, reach] :
       llvm::zip_equal(llvm::reverse(usage.applies), llvm::reverse(applies))) {
    for (unsigned field : apply.writes)
      reach = reach.hull(fields[field]);
    if (reach.isEmpty())
      reach = getOwnPoint(rank);
    for (unsigned field : apply.writes)
      fields[field] = reach;
    for (const ApplyUsage::Read &read : apply.reads)
      fields[read.field] = fields[read.field].hull(reach.shift(read.offset));
  }
}

bool Reaches::hasRace(const GroupUsage &usage) const {
  for (auto [number, apply] : llvm::enumerate(usage.applies)) {
    for (const ApplyUsage::Read &read : apply.reads) {
      if (!read.isLoaded ||
          applies[number].shift(read.offset) == getOwnPoint(usage.getRank()))
        continue;
      // What an earlier apply writes, each block computes for itself.
      Box points = apply.range.shift(read.offset);
      for (const ApplyUsage &writer : llvm::drop_begin(usage.applies, number))
        if (llvm::is_contained(writer.writes, read.field) &&
            writer.range.overlaps(points))
          return true;
    }
  }
  return false;
}

} // namespace hilt::halo
