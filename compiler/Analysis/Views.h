// Which part of which buffer a memref or a field is, in a given iteration of
// its loops.
#pragma once

#include "compiler/Analysis/PointSet.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <optional>

namespace hilt {

/// A memref or a field.
bool isBuffer(mlir::Type type);

/// A dense, rectangular part of an array, which may lack some axes of size 1.
struct Slice {
  /// Nothing unless the offsets and sizes are static and the strides are 1.
  static std::optional<Slice> get(mlir::OffsetSizeAndStrideOpInterface op,
                                  mlir::ShapedType partType);
  /// One of full rank that covers a strided part, if that is static.
  static std::optional<Slice> getCover(mlir::OffsetSizeAndStrideOpInterface op);
  static Slice getShifted(llvm::ArrayRef<int64_t> offsets,
                          llvm::ArrayRef<int64_t> shape);

  /// From the part's indices to the whole's, and back. Both clip to the part.
  Box toWhole(const Box &box) const;
  Box toPart(const Box &box) const;

  /// Where the part lies in the whole.
  Box place;
  /// The whole's axis for each of the part's.
  Point axes;
};

struct View {
  Box toRoot(Box box) const;
  Box fromRoot(Box box) const;
  /// Where in the root the view lies, at most. Needs a slice.
  Box getCover() const;

  /// An argument or an allocation; null if unknown.
  mlir::Value root;
  /// Whether `slices` lead to the view itself, or only to a part that holds it.
  bool isExact = false;
  /// From the root inwards.
  std::vector<Slice> slices;
};

class ViewResolver {
public:
  View resolve(mlir::Value buffer);

  /// After how many iterations the buffers that `loop` carries are back in
  /// place; 1 if it does more than permute them, which leaves them unknown.
  static uint64_t getPeriod(mlir::scf::ForOp loop);

  /// Makes the loop's block arguments stand for those of one iteration.
  void enter(mlir::scf::ForOp loop, uint64_t iteration) {
    iterations[loop] = iteration;
  }
  void leave(mlir::scf::ForOp loop) { iterations.erase(loop); }

private:
  View resolveCarried(mlir::scf::ForOp loop, unsigned index,
                      std::optional<uint64_t> iteration);

  llvm::DenseMap<mlir::Operation *, uint64_t> iterations;
};

std::optional<uint64_t> getTripCount(mlir::scf::ForOp loop);

} // namespace hilt
