// Random code for the blocks of applies, and the means to write it down.
#pragma once

#include "compiler/Dialect/Stencil/IR/Box.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <string>

namespace hilt::test {

class Dice {
public:
  explicit Dice(uint64_t seed) : random(seed) {}

  uint64_t pickSeed() { return random(); }
  int64_t pick(size_t count) { return static_cast<int64_t>(random() % count); }
  bool oneIn(size_t count) { return pick(count) == 0; }
  /// Zero, or one step along one axis.
  stencil::Point pickOffset(size_t rank) {
    stencil::Point offset(rank, 0);
    if (oneIn(2))
      offset[pick(rank)] = pick(3) - 1;
    return offset;
  }

private:
  std::mt19937_64 random;
};

/// The text of a kernel, line by line.
struct KernelText {
  template <typename... Args>
  void emit(const char *format, const Args &...args) {
    text += llvm::formatv(format, args...).str() + "\n";
  }
  std::string createName() { return "%v" + std::to_string(names++); }
  /// Emits an operation, and gives the name of its result.
  template <typename... Args>
  std::string define(const char *format, const Args &...args) {
    std::string name = createName();
    text += name + " = ";
    emit(format, args...);
    return name;
  }

  unsigned names = 0;
  std::string text;
};

inline std::string toList(llvm::ArrayRef<int64_t> values) {
  return llvm::formatv("[{0}]", llvm::make_range(values.begin(), values.end()));
}

template <typename Range, typename Function>
std::string joinMap(Range &&range, Function function) {
  return llvm::join(llvm::map_to_vector(range, function), ", ");
}

/// A field or a temp of i32.
struct Grid {
  std::string name;
  std::string type;
  /// Where it can be read without leaving a field.
  stencil::Box valid;
  /// An absent element may be stored, but not read.
  bool isPartial = false;
  /// Only a field or its load may be promised reads beyond `valid`.
  bool isComputed = false;
};

/// What one operand of a `stencil.return` is made from. Elements that differ
/// only in `shift` are the same function of their own surroundings.
struct Element {
  llvm::ArrayRef<Grid> args;
  /// The name of an i32 argument.
  llvm::StringRef scalar;
  uint64_t seed;
  /// Its place in the tile.
  stencil::Point shift;
  bool isPartial;
};

/// Emits a function of the arguments and the point that tells its inputs apart,
/// with branches, loops and every kind of access. Gives its name, and narrows
/// `valid` to where it can be computed.
std::string emitElement(KernelText &out, const Element &element,
                        stencil::Box &valid);

} // namespace hilt::test
