#include "harness/sim/Watch.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/Sequence.h"

#include <set>

namespace hilt {

llvm::Expected<std::vector<unsigned>> Watch::getTiles(MeshShape shape) const {
  std::set<unsigned> numbers;
  for (TilePosition tile : tiles) {
    if (tile.x >= shape.columns || tile.y >= shape.rows)
      return fail(Status::Invalid, "a {0} mesh has no {1} to watch",
                  toString(shape), tile.getName());
    numbers.insert(tile.getNumber(shape));
  }
  if (tiles.empty())
    for (unsigned number : llvm::seq(shape.getNumTiles()))
      numbers.insert(number);
  return std::vector(numbers.begin(), numbers.end());
}

} // namespace hilt
