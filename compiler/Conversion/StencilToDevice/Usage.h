// What a group of applies reads and writes, however it is laid out.
#pragma once

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"
#include "compiler/Conversion/StencilToDevice/Groups.h"

#include <vector>

namespace hilt::halo {

/// A field of global memory, along some axes of the applies. Its boxes have the
/// applies' rank, and mean nothing on an axis that the field lacks.
struct FieldUsage {
  struct Store {
    stencil::Box range;
    /// The range is only written if the loop gets as far as this step.
    int64_t step;
  };

  mlir::Type getElementType() const;
  int64_t getElementBytes() const;
  /// The bytes of a buffer that has `shape` on the applies' axes.
  int64_t getBytes(llvm::ArrayRef<int64_t> shape) const;

  mlir::Value field;
  stencil::Point axes;
  /// Tells apart the entries of one field, if its taps are kept apart.
  stencil::Point neighbourhood;
  /// The hull of all points that are touched.
  stencil::Box window;
  /// The hull of what is read before the group has written it.
  std::optional<stencil::Box> load;
  /// None if nothing can see what the group leaves in the field.
  llvm::SmallVector<Store> stores;
  bool isWritten = false;
};

/// One execution of an apply. Fields are numbered as in the group.
struct ApplyUsage {
  struct Read {
    unsigned field;
    stencil::Point offset;
    /// Whether it may see a value from before the group.
    bool isLoaded;
  };

  stencil::ApplyOp op;
  stencil::Box range;
  /// One for each of getTaps(op).
  llvm::SmallVector<Read> reads;
  llvm::SmallVector<unsigned> writes;
  /// Roughly how often the vector unit runs over the range.
  int64_t passes;
  /// Whether it is a weighted sum whose terms may be added in any order.
  bool isSum;
};

/// Follows the fields through the first steps of a loop. After as many steps as
/// the loop has arguments, each field has been in every place that it will ever
/// take, so later steps read and write nothing new. Fields that take each
/// other's place therefore have equal windows, and are read at equal offsets.
struct GroupUsage {
  struct Options {
    bool strictFp;
    /// If given, a field that is only read gets an entry for each neighbourhood
    /// of this shape that has taps, so that none spans the gaps between them.
    /// The group must then have no loop.
    stencil::Point neighbourhood;
  };

  GroupUsage(const ApplyGroup &group, const Options &options);

  unsigned getRank() const { return domain.getRank(); }
  /// The number of an entry, or else the number of entries.
  unsigned find(mlir::Value field, llvm::ArrayRef<int64_t> axes,
                llvm::ArrayRef<int64_t> neighbourhood = {}) const;

  bool isLoop;
  /// The passes and taps of the applies, each counted once.
  int64_t codeSize = 0;
  /// The most bytes of intermediate values that one point has at a time. A
  /// weighted sum has none.
  int64_t liveBytes = 0;
  /// The hull of the applies' ranges.
  stencil::Box domain;
  std::vector<FieldUsage> fields;
  /// In the order in which they run, over all steps that were followed.
  std::vector<ApplyUsage> applies;
};

} // namespace hilt::halo
