#include "compiler/Transforms/Constants/ScalarKernels.h"

#include "compiler/Transforms/ConstantArray.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

#include <bit>
#include <cmath>
#include <cstring>

using namespace mlir;

namespace hilt {

//===----------------------------------------------------------------------===//
// Columns
//===----------------------------------------------------------------------===//

static double toReal(int64_t bits) { return std::bit_cast<double>(bits); }
static int64_t toBits(double real) { return std::bit_cast<int64_t>(real); }

static unsigned getWidth(Type type) {
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

bool fitsColumn(Type type) {
  return getStorageBytes(type) != 0 &&
         (type.isIntOrIndex() || type.isF32() || type.isF64());
}

/// Calls `use` with a value of the type in which `type` is stored.
template <typename Use>
static void withStorageType(Type type, Use use) {
  if (type.isF32())
    return use(float{});
  switch (getStorageBytes(type)) {
  case 1:
    return use(int8_t{});
  case 2:
    return use(int16_t{});
  case 4:
    return use(int32_t{});
  default:
    return use(int64_t{});
  }
}

void loadColumn(Type type, const char *data, int64_t offset,
                ArrayRef<int64_t> indices, Column column) {
  const unsigned width = getWidth(type);
  withStorageType(type, [&]<typename Stored>(Stored stored) {
    for (size_t point = 0; point < column.size(); ++point) {
      std::memcpy(&stored, data + (offset + indices[point]) * sizeof stored,
                  sizeof stored);
      if constexpr (std::is_floating_point_v<Stored>)
        column[point] = toBits(stored);
      else
        column[point] = llvm::SignExtend64(stored, width);
    }
  });
}

void storeColumn(Type type, char *data, ArrayRef<int64_t> indices,
                 Column column) {
  withStorageType(type, [&]<typename Stored>(Stored stored) {
    for (size_t point = 0; point < column.size(); ++point) {
      if constexpr (std::is_floating_point_v<Stored>)
        stored = static_cast<Stored>(toReal(column[point]));
      else
        stored = static_cast<Stored>(column[point]);
      std::memcpy(data + indices[point] * sizeof stored, &stored,
                  sizeof stored);
    }
  });
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

/// `function` gets the first and the last operand, which are the same for a
/// unary op. It may give nothing, for a result that is undefined.
template <typename Function>
static ScalarKernel forEachPoint(Function function) {
  return [=](ArrayRef<Column> operands, Column result) {
    const Column a = operands.front();
    const Column b = operands.back();
    for (size_t point = 0; point < result.size(); ++point) {
      const std::optional<int64_t> value = function(a[point], b[point]);
      if (!value)
        return failure();
      result[point] = *value;
    }
    return success();
  };
}

/// A double has more than twice the digits of a float, so an arithmetic result
/// that is rounded to both in turn is the one that a float unit gives.
static double roundTo(bool isF32, double real) {
  return isF32 ? static_cast<float>(real) : real;
}

static double getMaximum(double a, double b) {
  if (std::isunordered(a, b))
    return a + b;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}

static double getMaxNum(double a, double b) {
  if (std::isnan(a))
    return b;
  return std::isnan(b) ? a : getMaximum(a, b);
}

static ScalarKernel getFloatKernel(Operation *op) {
  const bool isF32 = op->getResult(0).getType().isF32();
  auto binary = [&](auto function) {
    return forEachPoint([=](int64_t a, int64_t b) {
      return toBits(roundTo(isF32, function(toReal(a), toReal(b))));
    });
  };
  auto unary = [&](double (*function)(double)) {
    return binary([=](double a, double) { return function(a); });
  };
  auto called = [&](double (*function)(double, double)) {
    return binary(function);
  };
  const uint64_t mask =
      llvm::maskTrailingOnes<uint64_t>(getWidth(op->getOperand(0).getType()));
  auto fromInteger = [=](auto integer) {
    return toBits(isF32 ? static_cast<float>(integer)
                        : static_cast<double>(integer));
  };
  return TypeSwitch<Operation *, ScalarKernel>(op)
      .Case([&](arith::AddFOp) { return binary(std::plus()); })
      .Case([&](arith::SubFOp) { return binary(std::minus()); })
      .Case([&](arith::MulFOp) { return binary(std::multiplies()); })
      .Case([&](arith::DivFOp) { return binary(std::divides()); })
      .Case([&](arith::NegFOp) { return unary([](double a) { return -a; }); })
      .Case([&](arith::MaximumFOp) { return called(getMaximum); })
      .Case([&](arith::MaxNumFOp) { return called(getMaxNum); })
      .Case([&](arith::MinimumFOp) {
        return called([](double a, double b) { return -getMaximum(-a, -b); });
      })
      .Case([&](arith::MinNumFOp) {
        return called([](double a, double b) { return -getMaxNum(-a, -b); });
      })
      .Case([&](arith::ExtFOp) { return unary([](double a) { return a; }); })
      .Case([&](arith::TruncFOp cast) {
        return cast.getRoundingmode() ? ScalarKernel()
                                      : unary([](double a) { return a; });
      })
      .Case([&](arith::SIToFPOp) {
        return forEachPoint([=](int64_t a, int64_t) { return fromInteger(a); });
      })
      .Case([&](arith::UIToFPOp) {
        return forEachPoint(
            [=](int64_t a, int64_t) { return fromInteger(a & mask); });
      })
      .Case([&](math::AbsFOp) { return unary(std::fabs); })
      .Case([&](math::CeilOp) { return unary(std::ceil); })
      .Case([&](math::FloorOp) { return unary(std::floor); })
      .Case([&](math::RoundOp) { return unary(std::round); })
      .Case([&](math::RoundEvenOp) { return unary(std::rint); })
      .Case([&](math::TruncOp) { return unary(std::trunc); })
      .Case([&](math::SqrtOp) { return unary(std::sqrt); })
      .Case([&](math::RsqrtOp) {
        return binary(
            [=](double a, double) { return 1 / roundTo(isF32, std::sqrt(a)); });
      })
      .Case([&](math::ExpOp) { return unary(std::exp); })
      .Case([&](math::LogOp) { return unary(std::log); })
      .Case([&](math::SinOp) { return unary(std::sin); })
      .Case([&](math::CosOp) { return unary(std::cos); })
      .Case([&](math::TanhOp) { return unary(std::tanh); })
      .Case([&](math::ErfOp) { return unary(std::erf); })
      .Case([&](math::PowFOp) { return called(std::pow); })
      .Case([&](math::CopySignOp) { return called(std::copysign); })
      .Default(ScalarKernel());
}

static ScalarKernel getIntegerKernel(Operation *op) {
  const unsigned width = getWidth(op->getResult(0).getType());
  const unsigned operandWidth = getWidth(op->getOperand(0).getType());
  const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(operandWidth);
  // `function` gets signed operands, and its result wraps.
  auto partial = [&](auto function) {
    return forEachPoint([=](int64_t a, int64_t b) -> std::optional<int64_t> {
      if (const std::optional<uint64_t> result = function(a, b))
        return llvm::SignExtend64(*result, width);
      return std::nullopt;
    });
  };
  auto provided = [&](auto isDefined, auto function) {
    return partial([=](int64_t a, int64_t b) {
      return isDefined(a, b) ? std::optional<uint64_t>(function(a, b))
                             : std::nullopt;
    });
  };
  auto divides = [=](int64_t a, int64_t b) {
    return b != 0 && (b != -1 || a != llvm::minIntN(width));
  };
  auto shifts = [=](int64_t, int64_t b) { return b >= 0 && b < width; };
  auto fromReal = [&](double least, double limit) {
    return partial([=](int64_t a, int64_t) -> std::optional<uint64_t> {
      const double whole = std::trunc(toReal(a));
      if (!(whole >= least && whole < limit))
        return std::nullopt;
      return whole < 0 ? static_cast<int64_t>(whole)
                       : static_cast<uint64_t>(whole);
    });
  };
  const double half = std::ldexp(1, static_cast<int>(width) - 1);
  using S = int64_t;
  using U = uint64_t;
  return TypeSwitch<Operation *, ScalarKernel>(op)
      .Case([&](arith::AddIOp) { return partial(std::plus<U>()); })
      .Case([&](arith::SubIOp) { return partial(std::minus<U>()); })
      .Case([&](arith::MulIOp) { return partial(std::multiplies<U>()); })
      .Case([&](arith::AndIOp) { return partial(std::bit_and<U>()); })
      .Case([&](arith::OrIOp) { return partial(std::bit_or<U>()); })
      .Case([&](arith::XOrIOp) { return partial(std::bit_xor<U>()); })
      .Case([&](arith::DivSIOp) { return provided(divides, std::divides()); })
      .Case([&](arith::RemSIOp) { return provided(divides, std::modulus()); })
      .Case([&](arith::DivUIOp) {
        return provided(divides,
                        [=](U a, U b) { return (a & mask) / (b & mask); });
      })
      .Case([&](arith::RemUIOp) {
        return provided(divides,
                        [=](U a, U b) { return (a & mask) % (b & mask); });
      })
      .Case([&](arith::ShLIOp) {
        return provided(shifts, [](U a, S b) { return a << b; });
      })
      .Case([&](arith::ShRSIOp) {
        return provided(shifts, [](S a, S b) { return a >> b; });
      })
      .Case([&](arith::ShRUIOp) {
        return provided(shifts, [=](U a, S b) { return (a & mask) >> b; });
      })
      .Case([&](arith::MaxSIOp) {
        return partial([](S a, S b) { return std::max(a, b); });
      })
      .Case([&](arith::MinSIOp) {
        return partial([](S a, S b) { return std::min(a, b); });
      })
      .Case([&](arith::MaxUIOp) {
        return partial([](U a, U b) { return std::max(a, b); });
      })
      .Case([&](arith::MinUIOp) {
        return partial([](U a, U b) { return std::min(a, b); });
      })
      .Case([&](math::AbsIOp) {
        return partial([](S a, U b) { return a < 0 ? -b : b; });
      })
      .Case<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(
          [&](Operation *) { return partial([](U a, U) { return a; }); })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp>([&](Operation *) {
        return partial([=](U a, U) { return a & mask; });
      })
      .Case([&](arith::FPToSIOp) { return fromReal(-half, half); })
      .Case([&](arith::FPToUIOp) { return fromReal(0, 2 * half); })
      .Default(ScalarKernel());
}

/// Upstream decides once what the predicate gives for each order of operands.
static ScalarKernel getComparisonKernel(arith::CmpFOp op) {
  auto decide = [&](double a) -> int64_t {
    return -arith::applyCmpPredicate(op.getPredicate(), APFloat(a),
                                     APFloat(0.0));
  };
  return forEachPoint([less = decide(-1), equal = decide(0),
                       greater = decide(1),
                       unordered = decide(NAN)](int64_t a, int64_t b) {
    const std::partial_ordering order = toReal(a) <=> toReal(b);
    if (order < 0)
      return less;
    if (order > 0)
      return greater;
    return order == 0 ? equal : unordered;
  });
}

static ScalarKernel getComparisonKernel(arith::CmpIOp op) {
  return forEachPoint([predicate = op.getPredicate()](int64_t a, int64_t b) {
    return -int64_t{
        arith::applyCmpPredicate(predicate, APInt(64, a), APInt(64, b))};
  });
}

static ScalarKernel getExtractKernel(tensor::ExtractOp op) {
  const std::optional<ConstantArray> table =
      ConstantArray::match(op.getTensor());
  if (!table)
    return {};
  return [table = *table](ArrayRef<Column> indices, Column result) {
    llvm::fill(result, 0);
    for (auto [column, size, step] :
         llvm::zip_equal(indices, table.shape, table.strides.steps)) {
      for (auto [position, index] : llvm::zip_first(result, column)) {
        if (index < 0 || index >= size)
          return failure();
        position += index * step;
      }
    }
    loadColumn(table.element, table.data, table.strides.offset, result, result);
    return success();
  };
}

ScalarKernel getScalarKernel(Operation *op) {
  if (op->getNumResults() != 1 || !fitsColumn(op->getResult(0).getType()))
    return {};
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return getExtractKernel(extract);
  if (op->getNumOperands() == 0 ||
      !llvm::all_of(op->getOperandTypes(), fitsColumn))
    return {};
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return getComparisonKernel(comparison);
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return getComparisonKernel(comparison);
  if (isa<arith::SelectOp>(op))
    return [](ArrayRef<Column> operands, Column result) {
      for (size_t point = 0; point < result.size(); ++point)
        result[point] = operands[operands[0][point] != 0 ? 1 : 2][point];
      return success();
    };
  return op->getResult(0).getType().isFloat() ? getFloatKernel(op)
                                              : getIntegerKernel(op);
}

} // namespace hilt
