// A contraction as matrix products, and a box of it as matrices in a
// scratchpad.
#pragma once

#include "compiler/Conversion/LinalgToDevice/Epilogue.h"
#include "compiler/Conversion/LinalgToDevice/Footprint.h"

#include <vector>

namespace hilt::offload {

/// What a loop counts in
///   sums[batch, row, column] += inputs[batch, row, depth]
///                               * weights[batch, depth, column]
/// Several loops can have a role. They count together, in row-major order.
enum class Role : uint8_t { Batches, Rows, Columns, Depth };
inline constexpr std::array AllRoles{Role::Batches, Role::Rows, Role::Columns,
                                     Role::Depth};

/// A contraction and its epilogue, with one factor chosen as the weights.
class Product {
public:
  /// The operands of the loop nest: the two factors, the result, and then those
  /// of the epilogue.
  static llvm::SmallVector<Access> listOperands(const Contraction &contraction,
                                                const Epilogue &epilogue);
  static constexpr unsigned Result = 2;
  static constexpr unsigned FirstOfEpilogue = 3;

  Product(const LoopNest &nest, const Contraction &contraction,
          const Epilogue &epilogue, unsigned weights);

  const Epilogue &getEpilogue() const { return epilogue; }
  const Cursor &getOrigin() const { return origin; }
  unsigned getWeights() const { return weights; }
  unsigned getInputs() const { return 1 - weights; }
  bool isSigned(unsigned factor) const {
    return contraction.factors[factor].isSigned;
  }
  mlir::Type getElementType(size_t operand) const {
    return elements[operand].first;
  }
  int64_t getElementBytes(size_t operand) const {
    return elements[operand].second;
  }

  /// In the order of the roles.
  llvm::ArrayRef<Loop> getLoops() const { return loops; }
  llvm::ArrayRef<Loop> getLoops(Role role) const { return select(loops, role); }
  /// The part for `role` of a list that has an entry for each loop.
  template <typename List>
  llvm::ArrayRef<typename List::value_type> select(const List &list,
                                                   Role role) const {
    const auto number = static_cast<size_t>(role);
    return llvm::ArrayRef(list).slice(starts[number],
                                      starts[number + 1] - starts[number]);
  }
  /// The positions of the loops of each of `roles`, in turn.
  llvm::SmallVector<unsigned> listLoops(llvm::ArrayRef<Role> roles) const;

  int64_t estimateSize(Role role) const;
  bool isStatic(Role role) const {
    return !llvm::is_contained(dynamicRoles, role);
  }
  bool isStatic() const { return dynamicRoles.empty(); }

private:
  const Contraction &contraction;
  const Epilogue &epilogue;
  Cursor origin;
  unsigned weights;
  llvm::SmallVector<std::pair<mlir::Type, int64_t>> elements;
  std::vector<Loop> loops;
  /// Where each role's loops start, and where the last end.
  llvm::SmallVector<size_t, 5> starts;
  llvm::SmallVector<Role, 4> dynamicRoles;
};

/// Where a scratchpad holds the operands of the boxes of one shape, which is a
/// row-major shape in each role.
///
/// A diagonal box makes one product of all its batches, whose weights lie along
/// the diagonal of one matrix with zeros around them. Small batches, such as
/// the channels of a depthwise convolution, then share crossbars and input
/// vectors.
struct ProductBox {
  ProductBox(const Product &product, llvm::ArrayRef<int64_t> boxShape,
             bool isDiagonal);

  /// Whether there are batches to join, and no box is cut short except in its
  /// rows. Stale bytes in the gaps would load the ADCs.
  static bool canBeDiagonal(const Product &product,
                            llvm::ArrayRef<int64_t> shape);

  /// As the crossbars see it, for which a diagonal box has one batch.
  int64_t getSize(Role role) const { return sizes[static_cast<size_t>(role)]; }
  /// The batches whose weights make up one matrix.
  int64_t countDiagonal() const {
    return isDiagonal ? countPoints(product->select(shape, Role::Batches)) : 1;
  }
  Index countBoxes(mlir::ImplicitLocOpBuilder &builder, Role role) const {
    return offload::countBoxes(builder, product->getLoops(role),
                               product->select(shape, role));
  }
  /// How far `layout` moves from one point of `role` to the next, or nothing if
  /// that is not always the same. It is 1 if the box has a single point.
  std::optional<int64_t> getStride(const Layout &layout, Role role) const;

  const Layout &getInputMatrix() const {
    return arrangedInputs ? *arrangedInputs : inputs.getLayout();
  }
  const Layout &getWeightMatrix() const {
    return arrangedWeights ? *arrangedWeights : weights.getLayout();
  }
  /// Whether the sums go to global memory from where the crossbars put them.
  bool storesSums() const {
    return product->getEpilogue().isEmpty() && sums == result.getLayout();
  }

  const Product *product;
  BoxShape shape;
  bool isDiagonal;
  llvm::SmallVector<int64_t, 4> sizes;
  Footprint inputs, weights, result;
  llvm::SmallVector<Footprint, 0> epilogueOperands;
  /// What the vector unit makes of a footprint that is not already a matrix
  /// with contiguous rows. For a convolution's inputs that unfolds the windows.
  std::optional<Layout> arrangedInputs, arrangedWeights;
  Layout sums;

private:
  void arrangeBatches();
  void arrangeDiagonal();
};

} // namespace hilt::offload
