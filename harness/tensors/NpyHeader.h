// The header of a .npy file, which says how its elements are stored.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace hilt::npy {

inline constexpr size_t MaxHeaderBytes = 1 << 16;

/// The values are NumPy's letters.
enum class Kind : char {
  Bool = 'b',
  Signed = 'i',
  Unsigned = 'u',
  Float = 'f',
  Complex = 'c',
};

struct Dtype {
  bool operator==(const Dtype &) const = default;

  Kind kind = Kind::Bool;
  /// Of a whole element, with both parts if it is complex.
  unsigned bytes = 1;
};

struct Header {
  Dtype dtype;
  bool isBigEndian = false;
  bool isFortranOrder = false;
  llvm::SmallVector<int64_t, 4> shape;
};

/// Takes the header of any format version from `file`, and leaves the elements.
/// The error is Status::Invalid, and gives the cause alone.
llvm::Expected<Header> consumeHeader(llvm::StringRef &file);

/// For little-endian elements in row-major order, as NumPy writes it.
void printHeader(Dtype dtype, llvm::ArrayRef<int64_t> shape,
                 llvm::raw_ostream &os);

} // namespace hilt::npy
