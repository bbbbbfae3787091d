// Shortens the rounding of floats to small integers.

#include "compiler/Dialect/Device/Transforms/Arithmetic/Expansions.h"
#include "compiler/Dialect/Device/Transforms/Arithmetic/Formula.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;

namespace hilt::device {
namespace {

/// Zero points, bounds and results of so many bits are far below the size at
/// which a sum with getRounder() stops being exact.
constexpr unsigned SmallBits = 16;

bool isSmallWholeConstant(Value value) {
  APFloat constant(0.0);
  return matchPattern(value, m_ConstantFloat(&constant)) &&
         constant.isInteger() &&
         std::abs(constant.convertToDouble()) <= (1U << SmallBits);
}

bool isZeroPoint(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isa_and_present<arith::SIToFPOp, arith::UIToFPOp>(op))
    return isSmallWholeConstant(value);
  Value integer = op->getOperand(0);
  Operation *extension = integer.getDefiningOp();
  if (isa<arith::SIToFPOp>(op) &&
      isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(extension))
    integer = extension->getOperand(0);
  return integer.getType().getIntOrFloatBitWidth() <= SmallBits;
}

/// fptosi or fptoui of `clamps(roundeven(x) + zero point)`, in which nothing
/// else uses a value. There may be no clamps, and no sum.
struct Requantization {
  static std::optional<Requantization> match(math::RoundEvenOp rounding);

  math::RoundEvenOp rounding;
  arith::AddFOp sum;
  Value zeroPoint;
  Operation *conversion = nullptr;
};

std::optional<Requantization>
Requantization::match(math::RoundEvenOp rounding) {
  if (!getLaneType(rounding.getType()))
    return std::nullopt;
  Requantization found{.rounding = rounding};
  bool hasLower = false;
  bool hasUpper = false;
  for (Value value = rounding; !found.conversion;) {
    if (!value.hasOneUse())
      return std::nullopt;
    Operation *user = *value.user_begin();
    if (user->getBlock() != rounding->getBlock())
      return std::nullopt;
    auto others = llvm::filter_to_vector(
        user->getOperands(), [&](Value operand) { return operand != value; });
    const bool bounds = llvm::all_of(others, isSmallWholeConstant);
    if (isa<arith::FPToSIOp, arith::FPToUIOp>(user)) {
      found.conversion = user;
    } else if (isa<arith::AddFOp>(user) && value == rounding &&
               isZeroPoint(others.front())) {
      found.sum = cast<arith::AddFOp>(user);
      found.zeroPoint = others.front();
    } else if (bounds && isa<arith::MaxNumFOp, arith::MaximumFOp>(user)) {
      hasLower = true;
    } else if (bounds && isa<arith::MinNumFOp, arith::MinimumFOp>(user)) {
      hasUpper = true;
    } else if (bounds && isa<math::ClampFOp>(user) &&
               user->getOperand(0) == value) {
      hasLower = hasUpper = true;
    } else {
      return std::nullopt;
    }
    value = user->getResult(0);
  }
  // Beyond its type's range a conversion has no result to keep.
  const unsigned bits =
      found.conversion->getResult(0).getType().getIntOrFloatBitWidth();
  if (bits <= SmallBits || (bits <= 32 && hasLower && hasUpper))
    return found;
  return std::nullopt;
}

/// Converts to a word, from which those users start that would extend the
/// result again.
void convertToWord(ImplicitLocOpBuilder &builder, Operation *conversion,
                   Term real) {
  Term word = toI32(real);
  Value result = conversion->getResult(0);
  const bool isSigned = isa<arith::FPToSIOp>(conversion);
  for (Operation *user : llvm::make_early_inc_range(result.getUsers())) {
    if (!(isSigned ? isa<arith::ExtSIOp, arith::SIToFPOp>(user)
                   : isa<arith::ExtUIOp, arith::UIToFPOp>(user)))
      continue;
    Type type = user->getResult(0).getType();
    if (isa<FloatType>(type))
      user->replaceAllUsesWith(
          arith::SIToFPOp::create(builder, type, word.getValue()));
    else if (type.isInteger(32))
      user->getResult(0).replaceAllUsesWith(word.getValue());
  }
  result.replaceAllUsesWith(
      castTo<arith::TruncIOp>(result.getType(), word).getValue());
}

/// Without a zero point, the rounding goes behind the clamps, where the lanes'
/// conversion does it. With one, it is a sum with a float that has no fraction,
/// and taking that away again adds the zero point. Numbers too large for this
/// stay too large for the result.
///   before: fptosi (clamp (roundeven %x + %zero))
///   after:  fptosi (clamp ((%x + 0x1.8p23) + (%zero - 0x1.8p23)))
void shorten(Requantization match) {
  ImplicitLocOpBuilder builder(match.rounding.getLoc(), match.rounding);
  Term x(builder, match.rounding.getOperand());
  if (match.sum) {
    builder.setInsertionPoint(match.sum);
    const double rounder = getRounder(x.getType());
    Term shifted = x + rounder;
    match.sum.replaceAllUsesWith(
        (shifted + (Term(builder, match.zeroPoint) - rounder)).getValue());
  } else {
    match.rounding.replaceAllUsesWith(x.getValue());
  }
  builder.setInsertionPoint(match.conversion);
  Term real(builder, match.conversion->getOperand(0));
  convertToWord(builder, match.conversion,
                match.sum ? real : apply<math::RoundEvenOp>(real));
}

} // namespace

void shortenRequantizations(Block &body) {
  for (auto rounding : llvm::to_vector(body.getOps<math::RoundEvenOp>()))
    if (std::optional<Requantization> match = Requantization::match(rounding))
      shorten(*match);
}

} // namespace hilt::device
