// The product of one stored block of int8 with a dense operand, on crossbars.
#pragma once

#include "compiler/Conversion/SparseToDevice/Staging.h"

namespace hilt::sparse {

class BlockProduct {
public:
  /// Whether the body is `sum + ext(a) * ext(b)`, from i8 to i32, and the dense
  /// loops make it a product of matrices, of which one is an entry's block.
  static bool match(const Traversal &traversal);

  /// Takes the two inputs as they lie in the scratchpad, and allocates buffers.
  BlockProduct(LaunchBuilder &builder, const Machine &machine,
               const Operand &first, const Operand &second,
               const Traversal &traversal);

  void add(const std::array<Blocks, 2> &factors, const Blocks &output) const;

private:
  /// A dense loop, or a loop of one step.
  struct Role {
    int64_t getStride(const Operand &operand) const {
      return loop ? operand.getLoopStride(*loop) : 0;
    }
    bool isContiguousIn(const Operand &operand) const {
      return size == 1 || getStride(operand) == 1;
    }

    std::optional<unsigned> loop;
    int64_t size = 1;
  };

  /// `sums[row, column] += inputs[row, depth] * weights[depth, column]`
  struct Roles {
    /// The number of the input.
    unsigned weights = 0;
    Role rows, depth, columns;
  };

  /// A matrix in the scratchpad.
  struct Matrix {
    mlir::Value buffer;
    Index offset;
    int64_t rowStride, columnStride;
  };

  static std::optional<Roles> findRoles(const Traversal &traversal,
                                        unsigned weights);
  double estimate(const Roles &roles,
                  const std::array<const Operand *, 2> &factors) const;
  mlir::Value view(const Matrix &matrix, Index row, Index column, Index rows,
                   Index columns) const;
  /// With contiguous rows: where it lies, or else in `packed`.
  Matrix pack(const Blocks &blocks, Role rows, Role columns,
              mlir::Value packed) const;

  LaunchBuilder &builder;
  const Machine &machine;
  const Traversal &traversal;
  Roles roles;
  std::array<bool, 2> isSigned{};
  /// The first two are null unless a factor must be transposed.
  mlir::Value packedWeights, packedInputs, sums;
};

} // namespace hilt::sparse
