// Places values along an axis, and spells them for people.
#pragma once

#include "db/Goal.h"

namespace hilt::db::report {

/// The least and the greatest of the finite values that it was given.
struct Extent {
  void add(double value);
  bool isEmpty() const { return least > most; }

  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
  /// Whether the values only number things, so that ratios mean nothing.
  bool isOrdinal = false;
};

/// Covers an extent with a margin. It is logarithmic if that is positive and
/// spans more than a factor of ten, unless it is ordinal.
class Scale {
public:
  explicit Scale(Extent extent);

  /// From 0 to 100. A value beyond either end is put at that end.
  double place(double value) const;
  /// At most `most` round values, in order.
  std::vector<double> getTicks(unsigned most) const;
  bool isLogarithmic() const { return isLog; }

private:
  double transform(double value) const;

  bool isLog = false;
  /// Transformed.
  double low = 0;
  double high = 1;
};

/// "1,234,567".
std::string spellCount(int64_t count);
/// "1 trial", "2,000 trials".
std::string spellCount(int64_t count, llvm::StringRef noun);
/// "2.5k", "0.02".
std::string spellTick(double value);
/// Cycles in full and the others to four digits, or a dash if it is not known.
std::string spellScore(Objective objective, double value);
/// The same with its unit: "3,523 cycles", "6.762 mm²".
std::string spellQuantity(Objective objective, double value);
/// "area (mm², estimate)".
llvm::StringRef getLabel(Objective objective);

} // namespace hilt::db::report
