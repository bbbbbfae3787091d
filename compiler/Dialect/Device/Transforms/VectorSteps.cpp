#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace hilt::device {
namespace {

using Steps = std::optional<SmallVector<VectorStep, 2>>;
using enum VectorKind;

constexpr unsigned WordBits = 32;

unsigned getBits(Type type) {
  return type.isIndex() ? WordBits : type.getIntOrFloatBitWidth();
}

bool isWord(Type type) {
  return type.isIntOrIndex() && getBits(type) == WordBits;
}

Relation getRelation(arith::CmpFPredicate predicate) {
  using enum Relation;
  // In the order of the predicates: false, the ordered ones up to `ord`, the
  // unordered ones up to `uno`, and true.
  const std::array ordered{
      None, Equal,        Greater,        Greater | Equal,
      Less, Less | Equal, Less | Greater, Less | Equal | Greater};
  if (predicate == arith::CmpFPredicate::UNO)
    return Unordered;
  if (predicate == arith::CmpFPredicate::AlwaysTrue)
    return ordered.back() | Unordered;
  auto index = static_cast<size_t>(predicate);
  return index < ordered.size()
             ? ordered[index]
             : ordered[index - ordered.size() + 1] | Unordered;
}

Relation getRelation(arith::CmpIPredicate predicate) {
  using enum arith::CmpIPredicate;
  using enum Relation;
  switch (predicate) {
  case eq:
    return Equal;
  case ne:
    return Less | Greater;
  case slt:
  case ult:
    return Less;
  case sle:
  case ule:
    return Less | Equal;
  case sgt:
  case ugt:
    return Greater;
  default:
    return Greater | Equal;
  }
}

/// Whether `value` is rounded only to be converted, which one step does.
bool isRoundedForConversion(Value value) {
  auto rounding = value.getDefiningOp<math::RoundEvenOp>();
  auto conversion = rounding && value.hasOneUse()
                        ? dyn_cast<arith::FPToSIOp>(*value.user_begin())
                        : nullptr;
  return conversion && isWord(conversion.getType()) &&
         conversion->getBlock() == rounding->getBlock();
}

/// For an op whose operands and result the lanes can all hold.
class StepSelector {
public:
  StepSelector(Operation *op, LaneType from, LaneType to)
      : op(op), builder(op), input(op->getOperand(0)),
        result(op->getResult(0).getType()), from(from), to(to) {}

  Steps select() {
    if (isa<FloatType>(result) || isa<FloatType>(input.getType()))
      return selectFloat();
    if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp, arith::IndexCastOp,
            arith::IndexCastUIOp>(op))
      return selectIntegerCast();
    return selectInteger();
  }

private:
  Steps single(VectorKind kind, LaneType type,
               std::optional<Relation> relation = std::nullopt) {
    return {{{kind, type, {op->operand_begin(), op->operand_end()}, relation}}};
  }
  Steps withConstant(VectorKind kind, TypedAttr constant) {
    return {{{kind, to, {input, constant}, std::nullopt}}};
  }
  Steps choose() {
    return {{{Select,
              to,
              {op->getOperand(1), op->getOperand(2), input},
              std::nullopt}}};
  }
  static Steps when(bool condition, Steps steps) {
    return condition ? std::move(steps) : std::nullopt;
  }

  TypedAttr getFloatBits(const APInt &bits) {
    return builder.getFloatAttr(
        result, APFloat(cast<FloatType>(result).getFloatSemantics(), bits));
  }

  Steps selectFloat() {
    unsigned bits = to == LaneType::F64 ? 64 : 32;
    auto plain = [&](VectorKind kind) {
      return [this, kind](Operation *) { return single(kind, to); };
    };
    return TypeSwitch<Operation *, Steps>(op)
        .Case<arith::AddFOp>(plain(Add))
        .Case<arith::SubFOp>(plain(Sub))
        .Case<arith::MulFOp>(plain(Mul))
        .Case<arith::DivFOp>(plain(Div))
        .Case<arith::MinNumFOp>(plain(Min))
        .Case<arith::MaxNumFOp>(plain(Max))
        .Case<arith::MinimumFOp>(plain(Minimum))
        .Case<arith::MaximumFOp>(plain(Maximum))
        .Case<arith::ExtFOp>(plain(Convert))
        .Case<arith::BitcastOp>(plain(Move))
        .Case<math::FmaOp>(plain(Fma))
        .Case<math::SqrtOp>(plain(Sqrt))
        .Case([&](arith::SelectOp) { return choose(); })
        .Case([&](arith::CmpFOp compare) {
          return single(Compare, from, getRelation(compare.getPredicate()));
        })
        .Case([&](arith::NegFOp) {
          return withConstant(Xor, getFloatBits(APInt::getSignMask(bits)));
        })
        .Case([&](math::AbsFOp) {
          return withConstant(And,
                              getFloatBits(APInt::getSignedMaxValue(bits)));
        })
        .Case([&](math::CopySignOp) {
          // Flips the sign where the two differ in it.
          TypedAttr sign = getFloatBits(APInt::getSignMask(bits));
          Steps steps = single(Xor, to);
          steps->push_back(
              {And, to, {VectorStep::Previous(), sign}, std::nullopt});
          steps->push_back(
              {Xor, to, {VectorStep::Previous(), input}, std::nullopt});
          return steps;
        })
        .Case([&](math::RsqrtOp) {
          Steps steps = single(Sqrt, to);
          TypedAttr one = builder.getFloatAttr(result, 1.0);
          steps->push_back(
              {Div, to, {one, VectorStep::Previous()}, std::nullopt});
          return steps;
        })
        .Case([&](arith::TruncFOp truncate) {
          return when(!truncate.getRoundingmode(), single(Convert, to));
        })
        .Case([&](arith::SIToFPOp) {
          return when(isWord(input.getType()), single(FromInt, to));
        })
        .Case([&](arith::UIToFPOp) {
          return when(!isWord(input.getType()), single(FromInt, to));
        })
        .Case([&](arith::FPToSIOp) {
          return when(
              isWord(result),
              single(isRoundedForConversion(input) ? RoundToInt : TruncateToInt,
                     from));
        })
        .Case([&](math::RoundEvenOp rounding) {
          return when(isRoundedForConversion(rounding), Steps(std::in_place));
        })
        .Default(std::nullopt);
  }

  Steps selectIntegerCast() {
    unsigned fromBits = getBits(input.getType());
    unsigned toBits = getBits(result);
    Steps steps(std::in_place);
    VectorStep::Source source = input;
    auto append = [&](VectorKind kind, uint32_t constant) {
      TypedAttr attr = builder.getI32IntegerAttr(static_cast<int>(constant));
      steps->push_back({kind, to, {source, attr}, std::nullopt});
      source = VectorStep::Previous();
    };
    bool extendsSign =
        fromBits < toBits && isa<arith::ExtSIOp, arith::IndexCastOp>(op);
    if (extendsSign) {
      append(ShiftLeft, WordBits - fromBits);
      append(ShiftRight, WordBits - fromBits);
    }
    if (toBits < WordBits && (extendsSign || toBits < fromBits))
      append(And, llvm::maskTrailingOnes<uint32_t>(toBits));
    return steps;
  }

  Steps selectInteger() {
    // Narrow values are zero-extended, which only these ops leave so.
    auto always = [&](VectorKind kind, LaneType type = LaneType::I32) {
      return [this, kind, type](Operation *) { return single(kind, type); };
    };
    auto onWords = [&](VectorKind kind, LaneType type = LaneType::I32) {
      return [this, kind, type](Operation *) {
        return when(isWord(result), single(kind, type));
      };
    };
    return TypeSwitch<Operation *, Steps>(op)
        .Case<arith::AndIOp>(always(And))
        .Case<arith::OrIOp>(always(Or))
        .Case<arith::XOrIOp>(always(Xor))
        .Case<arith::MinUIOp>(always(Min, LaneType::U32))
        .Case<arith::MaxUIOp>(always(Max, LaneType::U32))
        .Case<arith::ShRUIOp>(always(ShiftRight, LaneType::U32))
        .Case<arith::AddIOp>(onWords(Add))
        .Case<arith::SubIOp>(onWords(Sub))
        .Case<arith::MulIOp>(onWords(Mul))
        .Case<arith::MinSIOp>(onWords(Min))
        .Case<arith::MaxSIOp>(onWords(Max))
        .Case<arith::ShLIOp>(onWords(ShiftLeft))
        .Case<arith::ShRSIOp>(onWords(ShiftRight))
        .Case([&](arith::SelectOp) { return choose(); })
        .Case([&](arith::CmpIOp compare) {
          using enum arith::CmpIPredicate;
          bool isSigned =
              llvm::is_contained({slt, sle, sgt, sge}, compare.getPredicate());
          return when(!isSigned || isWord(input.getType()),
                      single(Compare, isSigned ? LaneType::I32 : LaneType::U32,
                             getRelation(compare.getPredicate())));
        })
        .Default(std::nullopt);
  }

  Operation *op;
  Builder builder;
  Value input;
  Type result;
  LaneType from;
  LaneType to;
};

} // namespace

std::optional<LaneType> getLaneType(Type type) {
  if (type.isF32())
    return LaneType::F32;
  if (type.isF64())
    return LaneType::F64;
  if (type.isIntOrIndex() && getBits(type) > 0 && getBits(type) <= WordBits)
    return LaneType::I32;
  return std::nullopt;
}

bool isLaneElement(Type element) {
  return element.isF32() || element.isF64() || element.isIndex() ||
         element.isSignlessInteger(32) || element.isSignlessInteger(8) ||
         element.isSignlessInteger(1);
}

Steps selectSteps(Operation *op) {
  if (op->getNumOperands() == 0 || op->getNumResults() != 1 ||
      !llvm::all_of(op->getOperandTypes(), getLaneType))
    return std::nullopt;
  std::optional<LaneType> from = getLaneType(op->getOperand(0).getType());
  std::optional<LaneType> to = getLaneType(op->getResult(0).getType());
  if (!from || !to)
    return std::nullopt;
  return StepSelector(op, *from, *to).select();
}

bool canComputePointwise(Operation *op) {
  auto isScalar = [](Type type) { return type.isSignlessIntOrIndexOrFloat(); };
  WalkResult walk = op->walk([&](Operation *inner) -> WalkResult {
    // An op that makes a value of nothing, like an index, reads its context.
    bool readsContext = inner->getNumOperands() == 0 &&
                        inner->getNumRegions() == 0 &&
                        !inner->hasTrait<OpTrait::ConstantLike>() &&
                        !inner->hasTrait<OpTrait::IsTerminator>();
    return success(!readsContext &&
                   llvm::all_of(inner->getOperandTypes(), isScalar) &&
                   llvm::all_of(inner->getResultTypes(), isScalar));
  });
  return !walk.wasInterrupted() && isMemoryEffectFree(op);
}

bool canRunInBody(Operation *op) {
  if (canComputePointwise(op) || isa<cf::AssertOp>(op))
    return true;
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return !isa<linalg::LinalgOp>(
               load.getMemRef().getParentBlock()->getParentOp()) &&
           !isStream(load.getMemRefType()) &&
           load.getType().isSignlessIntOrIndexOrFloat();
  auto branch = dyn_cast<scf::IfOp>(op);
  return branch &&
         llvm::all_of(branch->getRegions(),
                      [](Region &region) {
                        return llvm::all_of(region.getOps(),
                                            [](Operation &inner) {
                                              return canRunInBody(&inner);
                                            });
                      }) &&
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return type.isSignlessIntOrIndexOrFloat();
         });
}

} // namespace hilt::device
