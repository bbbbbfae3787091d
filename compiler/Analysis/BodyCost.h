// The least arithmetic that the body of a linalg op or a stencil apply needs.
#pragma once

#include "mlir/IR/Block.h"
#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"

#include <map>
#include <vector>

namespace hilt {

/// Bit i stands for loop i around a body.
using LoopMask = uint64_t;

/// A value of a body that is an element of an array.
struct Element {
  mlir::Value value;
  /// Two elements with the same array and position are the same number.
  mlir::Value array;
  mlir::Attribute position;
  /// The loops along which it varies.
  LoopMask loops = 0;
  /// Otherwise it is known when compiling.
  bool isData = true;
  /// It could be a crossbar's input or weight.
  bool isNarrow = false;
};

struct BodyCost {
  struct Operation {
    /// It must be done once for each point of these loops.
    LoopMask loops = 0;
    bool isMultiplyAdd = false;
    bool fitsCrossbar = false;
  };

  std::vector<Operation> operations;
  /// The Element::value of those that the result depends on.
  std::vector<mlir::Value> elements;
  /// Likewise, of those that are known when compiling.
  std::vector<mlir::Value> constants;
};

/// Counts what remains after folding constants, sharing common subexpressions,
/// merging like terms and fusing every product into a sum. One counter serves a
/// whole kernel, and counts nothing that an earlier body could have shared.
///
/// Every value is brought to a linear form over atoms, which are the elements
/// and the results of non-linear operations. A form that brings in n atoms
/// takes n - 1 additions, however it is evaluated.
class BodyCounter {
public:
  BodyCost count(mlir::Block &body, mlir::Value result,
                 llvm::ArrayRef<Element> elements, LoopMask reductions);

private:
  using AtomId = size_t;
  using FormId = size_t;
  /// An array and a position, or an op's name and properties; then operands.
  using AtomKey = std::tuple<const void *, const void *, std::vector<FormId>>;

  struct Atom {
    /// Those that must be computed first.
    std::vector<FormId> operands;
    LoopMask loops = 0;
    bool isData = false;
    bool isNarrow = false;
    bool isProduct = false;
    /// It takes an operation that no other can absorb.
    bool isCostly = false;
    bool isCounted = false;
    bool isInCountedSum = false;
  };

  /// A scalar that is fixed but unknown stands in as an arbitrary number, so
  /// that its multiples cancel only where they really do.
  struct Form {
    std::map<AtomId, double> terms;
    double constant = 0;

    bool operator<(const Form &other) const {
      return std::tie(terms, constant) < std::tie(other.terms, other.constant);
    }
  };

  FormId intern(Form form);
  FormId getConstant(double value) { return intern({{}, value}); }
  AtomId intern(AtomKey key, Atom atom);
  FormId getForm(AtomId atom);
  FormId getForm(mlir::Value value);
  /// The properties that a result inherits from `operands`.
  Atom derive(llvm::ArrayRef<FormId> operands) const;

  FormId add(FormId a, FormId b, double factorOfB = 1);
  FormId multiply(FormId a, FormId b);
  /// Of integers in a sum, less the terms of each that the sum does not vary.
  FormId multiplyInSum(FormId a, FormId b, LoopMask reductions);
  FormId reciprocate(FormId a);
  FormId evaluate(mlir::OpResult result, LoopMask reductions);
  FormId evaluateNonLinear(mlir::OpResult result);

  LoopMask getTermLoops(const Atom &atom, LoopMask reductions) const;
  void countSum(const Form &form, LoopMask reductions, BodyCost &cost);

  std::vector<Atom> atoms;
  std::map<AtomKey, AtomId> atomIds;
  /// Points into `formIds`.
  std::vector<const Form *> forms;
  std::map<Form, FormId> formIds;
  llvm::DenseMap<mlir::Value, FormId> valueForms;
};

} // namespace hilt
