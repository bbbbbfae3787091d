#include "compiler/Analysis/BodyCost.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"

#include <bit>
#include <cmath>
#include <numbers>

using namespace mlir;

namespace hilt {

/// Longer sums are cut into pieces, to keep the analysis linear in time.
constexpr size_t MaxTerms = 256;
/// The most ops that are followed from a rounding or a limit to a conversion.
constexpr unsigned MaxConversionSteps = 8;
/// Coefficients this close are taken to cancel, as they may in an f32.
constexpr double CancellationTolerance = 1e-6;

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

BodyCounter::FormId BodyCounter::intern(Form form) {
  auto [entry, isNew] = formIds.try_emplace(std::move(form), forms.size());
  if (isNew)
    forms.push_back(&entry->first);
  return entry->second;
}

BodyCounter::AtomId BodyCounter::intern(AtomKey key, Atom atom) {
  auto [entry, isNew] = atomIds.try_emplace(std::move(key), atoms.size());
  if (isNew)
    atoms.push_back(std::move(atom));
  return entry->second;
}

BodyCounter::FormId BodyCounter::getForm(AtomId atom) {
  if (atoms[atom].isData || atoms[atom].loops != 0)
    return intern({{{atom, 1}}});
  return getConstant(
      1 + std::fmod(static_cast<double>(atom + 1) * std::numbers::phi, 1));
}

BodyCounter::FormId BodyCounter::getForm(Value value) {
  if (auto known = valueForms.find(value); known != valueForms.end())
    return known->second;
  if (matchPattern(value, m_AnyZeroFloat()) || matchPattern(value, m_Zero()))
    return getConstant(0);
  if (FloatAttr number; matchPattern(value, m_Constant(&number)) &&
                        std::isfinite(number.getValueAsDouble()))
    return getConstant(number.getValueAsDouble());
  if (APInt number; matchPattern(value, m_ConstantInt(&number)))
    return getConstant(number.signedRoundToDouble());
  return getForm(intern({value.getAsOpaquePointer(), nullptr, {}}, {}));
}

BodyCounter::Atom BodyCounter::derive(ArrayRef<FormId> operands) const {
  Atom result{.operands = operands.vec(), .isNarrow = true};
  for (FormId operand : operands) {
    for (AtomId atom : llvm::make_first_range(forms[operand]->terms)) {
      result.loops |= atoms[atom].loops;
      result.isData |= atoms[atom].isData;
      result.isNarrow &= atoms[atom].isNarrow;
    }
  }
  return result;
}

static double addProduct(double sum, double a, double b) {
  const double result = sum + a * b;
  // A NaN would break the order of forms.
  if (!std::isfinite(result))
    return 1;
  return std::abs(result) > CancellationTolerance * std::abs(sum) ? result : 0;
}

BodyCounter::FormId BodyCounter::add(FormId a, FormId b, double factorOfB) {
  Form sum = *forms[a];
  sum.constant = addProduct(sum.constant, forms[b]->constant, factorOfB);
  for (auto [atom, coefficient] : forms[b]->terms) {
    double &total = sum.terms[atom];
    total = addProduct(total, coefficient, factorOfB);
    if (total == 0)
      sum.terms.erase(atom);
  }
  const FormId result = intern(std::move(sum));
  if (forms[result]->terms.size() <= MaxTerms)
    return result;
  return getForm(intern({nullptr, nullptr, {result}}, derive(result)));
}

BodyCounter::FormId BodyCounter::multiply(FormId a, FormId b) {
  if (forms[a]->terms.empty())
    return add(getConstant(0), b, forms[a]->constant);
  if (forms[b]->terms.empty())
    return multiply(b, a);
  const std::vector<FormId> factors = {std::min(a, b), std::max(a, b)};
  Atom product = derive(factors);
  product.isProduct = true;
  return getForm(intern({nullptr, nullptr, factors}, std::move(product)));
}

/// Those terms are zero points, which can be applied once to the finished sum.
BodyCounter::FormId BodyCounter::multiplyInSum(FormId a, FormId b,
                                               LoopMask reductions) {
  std::array<Form, 2> varying = {Form{forms[a]->terms}, Form{forms[b]->terms}};
  for (Form &form : varying) {
    std::erase_if(form.terms, [&](const auto &term) {
      return (atoms[term.first].loops & reductions) == 0;
    });
    if (form.terms.empty())
      return multiply(a, b);
  }
  const FormId first = intern(std::move(varying[0]));
  return multiply(first, intern(std::move(varying[1])));
}

BodyCounter::FormId BodyCounter::reciprocate(FormId a) {
  if (forms[a]->terms.empty())
    return getConstant(addProduct(0, 1, 1 / forms[a]->constant));
  Atom reciprocal = derive(a);
  reciprocal.isCostly = true;
  return getForm(
      intern({TypeID::get<arith::DivFOp>().getAsOpaquePointer(), nullptr, {a}},
             std::move(reciprocal)));
}

//===----------------------------------------------------------------------===//
// Evaluating a body
//===----------------------------------------------------------------------===//

/// Whether `op` rounds, limits or rescales a float that is then only converted
/// to an integer, also by a later linalg op. One saturating conversion does it
/// all.
static bool joinsConversion(Operation *op,
                            unsigned steps = MaxConversionSteps) {
  if (isa<arith::FPToSIOp, arith::FPToUIOp>(op))
    return true;
  auto isConstant = [](Value operand) {
    return matchPattern(operand, m_Constant());
  };
  const bool isBinary =
      isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
          arith::MinNumFOp, arith::AddFOp, arith::MulFOp, arith::DivFOp>(op);
  if (steps == 0 ||
      !(isa<math::RoundEvenOp, math::RoundOp, math::FloorOp, math::CeilOp,
            math::TruncOp, math::ClampFOp>(op) ||
        (isBinary && llvm::any_of(op->getOperands(), isConstant))))
    return false;
  Value value = op->getResult(0);
  while (value.hasOneUse()) {
    OpOperand &use = *value.use_begin();
    Operation *user = use.getOwner();
    if (auto consumer = dyn_cast<linalg::LinalgOp>(user);
        consumer &&
        use.getOperandNumber() < consumer.getBlock()->getNumArguments())
      value = consumer.getMatchingBlockArgument(&use);
    else if (isa<linalg::YieldOp>(user) &&
             user->getParentOp()->getNumResults() != 0)
      value = user->getParentOp()->getResult(use.getOperandNumber());
    else
      return joinsConversion(user, steps - 1);
  }
  return false;
}

/// Conversions can be part of a load or a store, comparisons of a choice, and
/// integer limits of a saturating store. Bit operations work on many at once.
static bool isCostly(Operation *op) {
  return isa<math::MathDialect>(op->getDialect()) ||
         isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
             arith::MinNumFOp, arith::RemFOp, arith::DivSIOp, arith::DivUIOp,
             arith::RemSIOp, arith::RemUIOp, arith::SelectOp, scf::IfOp>(op);
}

BodyCounter::FormId BodyCounter::evaluateNonLinear(OpResult result) {
  Operation *op = result.getOwner();
  std::vector<FormId> operands;
  for (Value operand : op->getOperands())
    operands.push_back(getForm(operand));
  if (op->hasTrait<OpTrait::IsCommutative>())
    llvm::sort(operands);

  // A choice may leave either alternative uncomputed.
  const bool isChoice = isa<arith::SelectOp, scf::IfOp>(op);
  if (!isChoice && (op->getNumRegions() != 0 || op->getNumResults() != 1))
    return getForm(Value(result));
  Atom atom =
      derive(ArrayRef(operands).take_front(isChoice ? 1 : operands.size()));
  atom.isCostly = isCostly(op) && !joinsConversion(op);
  Attribute properties = op->getPropertiesAsAttribute();
  return getForm(intern({op->getName().getAsOpaquePointer(),
                         properties.getAsOpaquePointer(), std::move(operands)},
                        std::move(atom)));
}

BodyCounter::FormId BodyCounter::evaluate(OpResult result,
                                          LoopMask reductions) {
  Operation *op = result.getOwner();
  auto operand = [&](unsigned index) { return getForm(op->getOperand(index)); };
  if (op->hasTrait<OpTrait::ConstantLike>())
    return getForm(Value(result));
  if (isa<arith::AddFOp, arith::AddIOp>(op))
    return add(operand(0), operand(1));
  if (isa<arith::SubFOp, arith::SubIOp>(op))
    return add(operand(0), operand(1), -1);
  if (isa<arith::NegFOp>(op))
    return add(getConstant(0), operand(0), -1);
  if (isa<arith::MulFOp>(op))
    return multiply(operand(0), operand(1));
  if (isa<arith::MulIOp>(op))
    return multiplyInSum(operand(0), operand(1), reductions);
  // A subtraction may lie between two extensions.
  if (isa<arith::ExtSIOp, arith::ExtUIOp>(op) &&
      forms[operand(0)]->terms.size() > 1)
    return operand(0);
  if (isa<arith::DivFOp>(op))
    return multiply(operand(0), reciprocate(operand(1)));
  if (isa<math::FmaOp>(op))
    return add(multiply(operand(0), operand(1)), operand(2));
  if (isa<math::FPowIOp>(op) && matchPattern(op->getOperand(1), m_Constant()))
    return getForm(intern({op, nullptr, {}}, derive(operand(0))));
  return evaluateNonLinear(result);
}

//===----------------------------------------------------------------------===//
// Counting
//===----------------------------------------------------------------------===//

/// A factor that does not vary along a reduction can be taken out of the sum.
LoopMask BodyCounter::getTermLoops(const Atom &atom,
                                   LoopMask reductions) const {
  if (!atom.isProduct)
    return atom.loops;
  const LoopMask a = derive(atom.operands[0]).loops;
  const LoopMask b = derive(atom.operands[1]).loops;
  return ((a ^ b) & reductions) != 0 ? a & b : a | b;
}

void BodyCounter::countSum(const Form &form, LoopMask reductions,
                           BodyCost &cost) {
  std::vector<Atom *> terms;
  for (AtomId atom : llvm::make_first_range(form.terms))
    if (atoms[atom].isData)
      terms.push_back(&atoms[atom]);
  if (terms.size() < 2)
    return;

  // All that earlier sums hold may be at hand as one partial sum. Without any,
  // the term that varies least starts the sum for free.
  const size_t numTerms = terms.size();
  llvm::erase_if(terms, [](Atom *term) {
    return std::exchange(term->isInCountedSum, true);
  });
  if (terms.size() == numTerms)
    terms.erase(llvm::min_element(terms, [&](const Atom *a, const Atom *b) {
      return std::popcount(getTermLoops(*a, reductions)) <
             std::popcount(getTermLoops(*b, reductions));
    }));
  for (const Atom *term : terms)
    cost.operations.push_back(
        {getTermLoops(*term, reductions), term->isProduct, term->isNarrow});
}

BodyCost BodyCounter::count(Block &body, Value result,
                            ArrayRef<Element> elements, LoopMask reductions) {
  valueForms.clear();
  llvm::DenseMap<AtomId, Value> elementValues;
  for (const Element &element : elements) {
    const AtomId atom = intern({element.array.getAsOpaquePointer(),
                                element.position.getAsOpaquePointer(),
                                {}},
                               {.loops = element.loops,
                                .isData = element.isData,
                                .isNarrow = element.isNarrow});
    valueForms[element.value] = getForm(atom);
    elementValues[atom] = element.value;
  }
  for (Operation &op : body) {
    for (OpResult value : op.getResults()) {
      if (valueForms.contains(value))
        continue;
      const FormId form = evaluate(value, reductions);
      valueForms[value] = form;
    }
  }

  BodyCost cost;
  llvm::SetVector<FormId> needed;
  needed.insert(getForm(result));
  for (size_t next = 0; next < needed.size(); ++next) {
    const Form &form = *forms[needed[next]];
    countSum(form, reductions, cost);
    for (AtomId id : llvm::make_first_range(form.terms)) {
      Atom &atom = atoms[id];
      needed.insert_range(atom.operands);
      if (atom.isData && atom.isCostly && !std::exchange(atom.isCounted, true))
        cost.operations.push_back({atom.loops});
      if (Value element = std::exchange(elementValues[id], {}))
        (atom.isData ? cost.elements : cost.constants).push_back(element);
    }
  }
  return cost;
}

} // namespace hilt
