#include "compiler/Support/SparseFormat.h"

namespace hilt {

unsigned SparseFormat::skipSingletons(unsigned level) const {
  unsigned end = level + 1;
  while (end < levels.size() &&
         levels[end].kind == SparseLevel::Kind::Singleton)
    ++end;
  return end;
}

llvm::SmallVector<SparseField> SparseFormat::getFields() const {
  llvm::SmallVector<SparseField> fields;
  for (unsigned number = 0; number < levels.size(); ++number) {
    const SparseLevel &level = levels[number];
    if (level.hasPositions())
      fields.push_back({SparseField::Kind::Positions, number});
    if (level.isInterleaved)
      ++fields.back().width;
    else if (level.kind != SparseLevel::Kind::Dense)
      fields.push_back({SparseField::Kind::Coordinates, number});
  }
  fields.push_back(
      {SparseField::Kind::Values, static_cast<unsigned>(levels.size() - 1)});
  return fields;
}

} // namespace hilt
