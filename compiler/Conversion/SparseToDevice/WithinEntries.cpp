#include "compiler/Conversion/SparseToDevice/BlockProduct.h"
#include "compiler/Conversion/SparseToDevice/Body.h"
#include "compiler/Conversion/SparseToDevice/Computation.h"

using namespace mlir;

namespace hilt::sparse {
namespace {

class WithinEntries final : public Computation {
public:
  explicit WithinEntries(const Tile &tile) : tile(tile) {
    if (tile.plan.usesCrossbars)
      product.emplace(tile.builder, tile.plan.machine,
                      tile.inputs[0].getLocal(), tile.inputs[1].getLocal(),
                      tile.traversal);
  }

  void finish(const Chunk &chunk) override {
    const unsigned last = tile.traversal.getLastLevel();
    tile.levels.walk(chunk, 0, last, Extent::Begun, [&](const Point &point) {
      auto update = [&](const Blocks &output) {
        computeEntry(chunk, point, output);
      };
      if (tile.owned)
        update(tile.owned->getStaged().at(chunk, point));
      else
        tile.shared->visit(chunk, point, update);
    });
  }

private:
  void computeEntry(const Chunk &chunk, const Point &point,
                    Blocks output) const {
    if (product) {
      const Blocks first = tile.inputs[0].at(chunk, point);
      return product->add({first, tile.inputs[1].at(chunk, point)}, output);
    }
    const Traversal::Body &body = tile.traversal.body;
    BodyOp op(tile.builder, tile.traversal);
    for (auto [value, input] : llvm::zip_equal(body.inputs, tile.inputs))
      op.bind(value, op.read(input.at(chunk, point)));
    for (auto [number, value] : body.coordinates)
      op.bind(value,
              [index = point.coordinates[number].getValue()] { return index; });
    output.stride = 1;
    op.update(output);
  }

  Tile tile;
  std::optional<BlockProduct> product;
};

} // namespace

std::unique_ptr<Computation> computeWithinEntries(const Tile &tile) {
  return std::make_unique<WithinEntries>(tile);
}

} // namespace hilt::sparse
