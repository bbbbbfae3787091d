#include "compiler/CodeGen/SharedCode.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Transforms/Utils/Local.h"

#include <set>

using namespace llvm;

namespace hilt {
namespace {

/// An instruction of the IR takes 7 or 8 bytes on average.
constexpr uint64_t MostInstructionBytes = 10;
/// Passing a constant takes the code of two instructions, so a call stays under
/// half of the code that it replaces.
constexpr size_t InstructionsPerConstant = 4;

/// Functions with the same instructions, but for some constant operands.
class Family {
public:
  explicit Family(Function &first) : members{&first} {}

  /// Takes `function` if it is similar enough.
  bool adopt(Function &function) {
    std::optional<Differences> found = compare(function);
    if (!found)
      return false;
    Columns grown = columns;
    for (auto [use, constant] : *found)
      grown.try_emplace(use, members.size(), use->get());
    for (auto &[use, column] : grown) {
      Value *own = found->lookup(use);
      column.push_back(own ? own : use->get());
    }
    if (listParameters(grown).size() * InstructionsPerConstant >
        function.getInstructionCount())
      return false;
    columns = std::move(grown);
    members.push_back(&function);
    return true;
  }

  void share() {
    if (members.size() == 1)
      return;
    const SmallVector<Column> parameters = listParameters(columns);
    Function *shared = createSharedFunction(parameters);
    for (auto [number, member] : enumerate(members)) {
      member->dropAllReferences();
      SmallVector<Value *> arguments(make_pointer_range(member->args()));
      for (const Column &parameter : parameters)
        arguments.push_back(parameter[number]);
      IRBuilder<> builder(BasicBlock::Create(member->getContext(), "", member));
      builder.CreateCall(shared, arguments)->setTailCall();
      builder.CreateRetVoid();
    }
  }

private:
  /// Operands of the first member, and what another function has there.
  using Differences = MapVector<Use *, Value *>;
  /// What each member has for one operand.
  using Column = std::vector<Value *>;
  using Columns = MapVector<Use *, Column>;

  /// Operands that agree in every member need only one parameter.
  static SmallVector<Column> listParameters(const Columns &columns) {
    std::set<Column> seen;
    SmallVector<Column> parameters;
    for (const Column &column : make_second_range(columns))
      if (seen.insert(column).second)
        parameters.push_back(column);
    return parameters;
  }

  std::optional<Differences> compare(Function &other) const {
    Function &first = *members.front();
    if (first.getFunctionType() != other.getFunctionType() ||
        first.size() != other.size() ||
        first.getInstructionCount() != other.getInstructionCount())
      return std::nullopt;
    DenseMap<const Value *, const Value *> twins;
    auto pairUp = [&](auto &&ours, auto &&theirs) {
      for (auto [own, twin] : zip(ours, theirs))
        twins[&own] = &twin;
    };
    pairUp(first.args(), other.args());
    pairUp(first, other);
    pairUp(instructions(first), instructions(other));

    Differences differences;
    for (auto [own, twin] : zip(instructions(first), instructions(other))) {
      if (!isSameOperation(own, twin, twins))
        return std::nullopt;
      for (auto [use, value] : zip(own.operands(), twin.operand_values())) {
        if (twins.lookup_or(use.get(), use.get()) == value)
          continue;
        if (!isa<Constant>(use) || !isa<Constant>(value) ||
            isa<Function>(use) ||
            !canReplaceOperandWithVariable(&own, use.getOperandNo()))
          return std::nullopt;
        differences[&use] = value;
      }
    }
    return differences;
  }

  static bool
  isSameOperation(const Instruction &own, const Instruction &twin,
                  const DenseMap<const Value *, const Value *> &twins) {
    const auto *phi = dyn_cast<PHINode>(&own);
    return own.isSameOperationAs(&twin) &&
           (!phi || all_of_zip(phi->blocks(), cast<PHINode>(twin).blocks(),
                               [&](BasicBlock *ours, BasicBlock *theirs) {
                                 return twins.lookup(ours) == theirs;
                               }));
  }

  /// Takes the first member's body, and keeps what holds of all members.
  Function *createSharedFunction(ArrayRef<Column> parameters) {
    Function &first = *members.front();
    for (Function *member : drop_begin(members))
      for (auto [own, twin] : zip(instructions(first), instructions(*member))) {
        own.andIRFlags(&twin);
        own.dropUnknownNonDebugMetadata();
      }

    SmallVector<Type *> types(first.getFunctionType()->params());
    for (const Column &parameter : parameters)
      types.push_back(parameter.front()->getType());
    Function *shared = Function::Create(
        FunctionType::get(first.getReturnType(), types, /*isVarArg=*/false),
        GlobalValue::InternalLinkage, first.getName() + ".shared",
        first.getParent());
    shared->setDoesNotThrow();
    shared->splice(shared->end(), &first);
    // No one place is right for all members.
    stripDebugInfo(*shared);
    for (auto [old, argument] : zip_first(first.args(), shared->args()))
      old.replaceAllUsesWith(&argument);
    for (const auto &[use, column] : columns)
      use->set(shared->getArg(first.arg_size() +
                              (find(parameters, column) - parameters.begin())));
    return shared;
  }

  SmallVector<Function *> members;
  Columns columns;
};

} // namespace

void shareSimilarCode(Module &module, uint64_t codeBytes) {
  if (module.getInstructionCount() * MostInstructionBytes <= codeBytes)
    return;
  MapVector<stable_hash, std::vector<Family>> byOutline;
  for (Function &function : module) {
    if (function.isDeclaration() || !function.getReturnType()->isVoidTy())
      continue;
    std::vector<Family> &families = byOutline[StructuralHash(function)];
    if (none_of(reverse(families),
                [&](Family &family) { return family.adopt(function); }))
      families.emplace_back(function);
  }
  for (std::vector<Family> &families : make_second_range(byOutline))
    for (Family &family : families)
      family.share();
}

} // namespace hilt
