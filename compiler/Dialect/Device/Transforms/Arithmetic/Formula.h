// Scalar ops written as C++ expressions, and patterns made of such formulas.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/PatternMatch.h"

namespace hilt::device {

inline constexpr double Infinity = std::numeric_limits<double>::infinity();
/// The value of the first bit of an i32, read as unsigned.
inline constexpr double SignBit = 0x1p31;

/// A float or an integer in a formula. Each operator builds one op, without
/// fast-math flags, so a formula is rounded exactly as it is written.
class Term {
public:
  Term(mlir::ImplicitLocOpBuilder &builder, mlir::Value value)
      : builder(&builder), value(value) {}
  /// A number takes the type of the terms that it is combined with.
  Term(double number) : number(number) {}

  mlir::Value getValue() const { return value; }
  mlir::Type getType() const { return value.getType(); }
  mlir::Builder getBuilder() const { return *builder; }

  /// `other` as a constant of this term's type.
  Term like(double other) const;

  /// An op on `terms`, which have one type and are not all numbers. The leading
  /// `arguments` go to its builder before them.
  template <typename Op, size_t N, typename... Arguments>
  static Term build(const Term (&terms)[N], Arguments... arguments) {
    const Term &typed =
        *llvm::find_if(terms, [](const Term &term) { return term.value; });
    std::array<mlir::Value, N> values;
    for (auto [value, term] : llvm::zip_equal(values, terms))
      value = term.value ? term.value : typed.like(term.number).value;
    return {*typed.builder, std::apply(
                                [&](auto... operands) {
                                  return typed.builder->createOrFold<Op>(
                                      arguments..., operands...);
                                },
                                values)};
  }

private:
  mlir::ImplicitLocOpBuilder *builder = nullptr;
  mlir::Value value;
  double number = 0;
};

template <typename Op, typename... Terms>
Term apply(Terms... terms) {
  return Term::build<Op>({terms...});
}

template <typename Op>
Term castTo(mlir::Type type, Term term) {
  return term.getType() == type ? term : Term::build<Op>({term}, type);
}

/// On floats or integers. Integers count as signed, and a comparison with a
/// NaN is false.
Term operator+(Term lhs, Term rhs);
Term operator-(Term lhs, Term rhs);
Term operator*(Term lhs, Term rhs);
Term operator<(Term lhs, Term rhs);
Term operator>(Term lhs, Term rhs);
Term isEqual(Term lhs, Term rhs);
Term select(Term condition, Term ifTrue, Term ifFalse);

/// On integers.
Term operator&(Term lhs, Term rhs);
Term operator|(Term lhs, Term rhs);
Term operator^(Term lhs, Term rhs);
Term operator<<(Term lhs, Term rhs);
Term operator>>(Term lhs, Term rhs);

/// On floats.
Term operator/(Term lhs, Term rhs);
Term operator-(Term x);
Term abs(Term x);
Term sqrt(Term x);
Term fma(Term a, Term b, Term c);
Term copySign(Term magnitude, Term sign);

/// Conversions of a float or a signed integer, as in C.
Term toF32(Term x);
Term toF64(Term x);
Term toI32(Term x);
/// The way back from toI32, to an index or a narrower integer.
Term fromI32(mlir::Type type, Term x);
/// From an f32 to its bits, or back.
Term reinterpret(Term x);

/// A sum with this float has no fraction, if the other term has at most half
/// its size. The other term's whole number is then in the sum's last bits.
double getRounder(mlir::Type type);

/// `base` to a power above 0, by the very products that the core would use.
Term raise(Term base, uint64_t exponent);

/// Patterns that each replace one kind of op by a formula of its operands.
class FormulaSet {
public:
  /// The patterns are for ops whose first operand has one of `types`.
  FormulaSet(mlir::RewritePatternSet &patterns,
             llvm::ArrayRef<mlir::Type> types)
      : patterns(patterns), types(types) {}

  template <typename Op>
  void add(Term (*formula)(Term)) {
    add(Op::getOperationName(),
        [=](llvm::ArrayRef<Term> x) { return formula(x[0]); });
  }
  template <typename Op>
  void add(Term (*formula)(Term, Term)) {
    add(Op::getOperationName(),
        [=](llvm::ArrayRef<Term> x) { return formula(x[0], x[1]); });
  }

private:
  void add(llvm::StringRef name,
           std::function<Term(llvm::ArrayRef<Term>)> formula);

  mlir::RewritePatternSet &patterns;
  llvm::SmallVector<mlir::Type, 2> types;
};

} // namespace hilt::device
