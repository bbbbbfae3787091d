#include "harness/reference/Perturbation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <cstddef>
#include <limits>
#include <random>

using namespace llvm;

namespace hilt::reference {

void Factors::draw(double amplitude, uint64_t seed) {
  std::mt19937_64 random(seed);
  state = random();
  checksum = 0;
  for (auto [narrow, wide] : zip_equal(f32, f64)) {
    // The standard's distributions differ between libraries.
    double amount = amplitude *
                    static_cast<double>(static_cast<int64_t>(random())) *
                    0x1p-63;
    narrow = static_cast<float>(
        1 + (amount * std::numeric_limits<float>::epsilon()));
    wide = 1 + (amount * std::numeric_limits<double>::epsilon());
  }
}

namespace {
struct Rounding {
  /// How many of the leading operands are perturbed.
  unsigned operands = 0;
  bool result = false;
};
} // namespace

static Rounding getRounding(const CallInst &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::not_intrinsic: {
    // The functions without a body are those of the math library.
    const Function *callee = call.getCalledFunction();
    return callee && callee->isDeclaration() ? Rounding{call.arg_size(), true}
                                             : Rounding{};
  }
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
  case Intrinsic::matrix_multiply:
  case Intrinsic::vector_reduce_fadd:
  case Intrinsic::vector_reduce_fmul:
  case Intrinsic::atan2:
    return {call.arg_size(), true};
  // An exponent must stay whole, or a negative base gives NaN.
  case Intrinsic::pow:
  case Intrinsic::powi:
  case Intrinsic::acos:
  case Intrinsic::asin:
  case Intrinsic::atan:
  case Intrinsic::cos:
  case Intrinsic::cosh:
  case Intrinsic::exp:
  case Intrinsic::exp2:
  case Intrinsic::log:
  case Intrinsic::log10:
  case Intrinsic::log2:
  case Intrinsic::sin:
  case Intrinsic::sinh:
  case Intrinsic::tan:
  case Intrinsic::tanh:
    return {1, true};
  case Intrinsic::sqrt:
    return {0, true};
  default:
    return {};
  }
}

static bool isSum(const User *user) {
  unsigned opcode = Operator::getOpcode(user);
  return opcode == Instruction::FAdd || opcode == Instruction::FSub;
}

/// A sum is perturbed before it cancels, as that is where reordering and
/// contraction show. That also covers the rounding of what feeds only sums.
static Rounding getRounding(const Instruction &instruction) {
  if (isSum(&instruction))
    return {2, false};
  switch (instruction.getOpcode()) {
  case Instruction::FMul:
  case Instruction::FDiv:
  case Instruction::FPTrunc:
    return {0, !all_of(instruction.users(), isSum)};
  case Instruction::Call:
    return getRounding(cast<CallInst>(instruction));
  default:
    return {};
  }
}

static Intrinsic::ID getIntrinsic(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

static bool roundsToNearest(const Value *value) {
  return is_contained({Intrinsic::round, Intrinsic::roundeven},
                      getIntrinsic(value));
}

static bool roundsToInteger(const Value *value) {
  return isa<FPToSIInst, FPToUIInst>(value) || roundsToNearest(value) ||
         is_contained({Intrinsic::ceil, Intrinsic::floor, Intrinsic::trunc},
                      getIntrinsic(value));
}

/// Whether IEEE 754 fixes the result for given operands.
static bool isDetermined(const Instruction &instruction) {
  return isa<BinaryOperator, UnaryOperator, FPExtInst, FPTruncInst, SelectInst>(
             instruction) ||
         is_contained({Intrinsic::fabs, Intrinsic::fma, Intrinsic::maximum,
                       Intrinsic::maximumnum, Intrinsic::minimum,
                       Intrinsic::minimumnum},
                      getIntrinsic(&instruction));
}

/// The arithmetic whose results end, within the block, in roundings to integers
/// and at most in comparisons besides: the whole of a requantisation.
static SmallPtrSet<const Value *, 16> findSettled(const BasicBlock &block) {
  SmallPtrSet<const Value *, 16> settled;
  auto settles = [&](const User *user) {
    return settled.contains(user) ||
           (roundsToInteger(user) &&
            cast<Instruction>(user)->getParent() == &block);
  };
  for (const Instruction &instruction : reverse(block))
    if (isDetermined(instruction) && any_of(instruction.users(), settles) &&
        all_of(instruction.users(), [&](const User *user) {
          return settles(user) || isa<FCmpInst>(user);
        }))
      settled.insert(&instruction);
  return settled;
}

namespace {
class BlockPerturbation {
public:
  BlockPerturbation(BasicBlock &block, Constant *factors)
      : block(block), factors(factors), builder(block.getContext()) {}

  void run(Implementation implementation, Perturbed &found) {
    SmallPtrSet<const Value *, 16> settled = findSettled(block);
    for (Instruction &instruction : make_early_inc_range(block)) {
      if (roundsToInteger(&instruction)) {
        addToChecksum(instruction);
        found.roundsToIntegers = true;
      }
      if (implementation == Implementation::Foreign &&
          roundsToNearest(&instruction))
        apply({.operands = 1}, instruction);
      else if (!settled.contains(&instruction))
        apply(getRounding(instruction), instruction);
    }
    found.arithmetic |= place != nullptr;
  }

private:
  void apply(Rounding rounding, Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    for (unsigned i : seq(rounding.operands))
      instruction.setOperand(i, perturb(instruction.getOperand(i)));
    if (!rounding.result)
      return;
    builder.SetInsertPoint(instruction.getNextNode());
    if (Value *product = perturb(&instruction); product != &instruction)
      instruction.replaceUsesWithIf(
          product, [&](Use &use) { return use.getUser() != product; });
  }

  void addToChecksum(Instruction &instruction) {
    builder.SetInsertPoint(instruction.getNextNode());
    Type *type = instruction.getType();
    Type *word = builder.getInt64Ty();
    // A conversion that overflows gives poison.
    Value *bits = builder.CreateBitCast(
        builder.CreateFreeze(&instruction),
        type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits())));
    if (type->isVectorTy())
      bits = builder.CreateAddReduce(bits);
    Value *address = builder.CreateConstGEP1_64(builder.getInt8Ty(), factors,
                                                offsetof(Factors, checksum));
    Value *sum = builder.CreateMul(builder.CreateLoad(word, address),
                                   builder.getInt64(Multiplier));
    builder.CreateStore(
        builder.CreateAdd(sum, builder.CreateZExtOrTrunc(bits, word)), address);
  }

  /// Steps Knuth's linear congruential generator, and takes its top bits.
  Value *createPlace() {
    static_assert(offsetof(Factors, state) == 0);
    Value *state = builder.CreateLoad(builder.getInt64Ty(), factors);
    state = builder.CreateMul(state, builder.getInt64(Multiplier));
    state = builder.CreateAdd(state, builder.getInt64(1442695040888963407));
    builder.CreateStore(state, factors);
    return builder.CreateLShr(state, 64 - Factors::Log2Places);
  }

  Value *perturb(Value *value) {
    Type *element = value->getType()->getScalarType();
    if (!element->isFloatTy() && !element->isDoubleTy())
      return value;
    if (!place)
      place = createPlace();
    Value *&table = tables[element->isDoubleTy() ? 1 : 0];
    if (!table)
      table =
          builder.CreateGEP(element,
                            builder.CreateConstGEP1_64(
                                builder.getInt8Ty(), factors,
                                element->isDoubleTy() ? offsetof(Factors, f64)
                                                      : offsetof(Factors, f32)),
                            place);

    auto *vector = dyn_cast<FixedVectorType>(value->getType());
    unsigned lanes = vector ? vector->getNumElements() : 1;
    unsigned count = std::min(lanes, Factors::MaxLanes);
    Value *factor = builder.CreateAlignedLoad(
        vector ? FixedVectorType::get(element, count) : element,
        builder.CreateConstGEP1_64(element, table, used % Factors::Places),
        Align(alignof(float)));
    used += count;
    if (count < lanes)
      factor = builder.CreateShuffleVector(
          factor, map_to_vector(seq(lanes), [&](unsigned lane) {
            return static_cast<int>(lane % count);
          }));
    return builder.CreateFMul(value, factor);
  }

  static constexpr uint64_t Multiplier = 6364136223846793005;

  BasicBlock &block;
  Constant *factors;
  IRBuilder<> builder;
  Value *place = nullptr;
  std::array<Value *, 2> tables = {};
  unsigned used = 0;
};
} // namespace

Perturbed perturbArithmetic(Module &module, Implementation implementation) {
  Constant *factors = module.getOrInsertGlobal(
      Factors::Symbol,
      ArrayType::get(Type::getInt8Ty(module.getContext()), sizeof(Factors)));
  Perturbed found;
  for (Function &function : module)
    for (BasicBlock &block : function)
      BlockPerturbation(block, factors).run(implementation, found);
  return found;
}

static void saturate(BinaryOperator &op) {
  auto uses = to_vector(make_pointer_range(op.uses()));
  IRBuilder<> builder(op.getNextNode());
  Type *type = op.getType();
  auto is = [&](Value *value, FPClassTest classes) {
    return builder.createIsFPClass(value, classes);
  };
  Value *lhs = op.getOperand(0);
  Value *rhs = op.getOperand(1);

  // A division by zero is infinite in any order.
  Value *overflows = builder.CreateAnd(
      {is(&op, fcInf), is(lhs, fcFinite), is(rhs, fcFinite & ~fcZero)});
  Value *largest = ConstantFP::get(
      type, APFloat::getLargest(type->getScalarType()->getFltSemantics()));
  Value *result = builder.CreateSelect(
      overflows, builder.CreateCopySign(largest, &op), &op);
  if (isSum(&op)) {
    Value *cancels =
        builder.CreateAnd({is(&op, fcNan), is(lhs, fcInf), is(rhs, fcInf)});
    result = builder.CreateSelect(cancels, ConstantFP::getZero(type), result);
  }
  for (Use *use : uses)
    use->set(result);
}

void saturateArithmetic(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction :
         make_early_inc_range(instructions(function)))
      if (is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul,
                        Instruction::FDiv},
                       instruction.getOpcode()))
        saturate(cast<BinaryOperator>(instruction));
}

} // namespace hilt::reference
