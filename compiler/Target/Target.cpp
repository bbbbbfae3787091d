#include "compiler/Target/Target.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"
#include "compiler/Support/Text.h"
#include "compiler/Target/ParameterReader.h"

#include "llvm/ADT/STLExtras.h"

namespace hilt {

const Parameter *Target::findParameter(llvm::StringRef name) const {
  auto found = llvm::find_if(parameters, [&](const Parameter &parameter) {
    return parameter.name == name;
  });
  return found == parameters.end() ? nullptr : &*found;
}

/// The parameter `name`, or else the family that has it as a member.
static const Parameter *findDeclaration(const Target &target,
                                        llvm::StringRef name) {
  if (const Parameter *parameter = target.findParameter(name))
    return parameter;
  auto [base, member] = name.rsplit('.');
  const Parameter *family = target.findParameter(base);
  return family && family->isFamily && isIdentifier(member) ? family : nullptr;
}

llvm::Expected<const Parameter *>
Target::getParameter(llvm::StringRef name) const {
  if (const Parameter *parameter = findDeclaration(*this, name))
    return parameter;
  llvm::SmallVector<llvm::StringRef> known;
  for (const Parameter &parameter : parameters)
    known.push_back(parameter.name);
  return fail(Status::Invalid, "target '{0}' has no parameter {1}; {2}",
              this->name, quote(name), suggest(name, known));
}

const Parameter *Target::findSource(llvm::StringRef name) const {
  auto [base, side] = name.rsplit('.');
  const Parameter *mesh = findParameter(base);
  if (mesh && mesh->type == ParameterType::Mesh &&
      (side == "columns" || side == "rows"))
    return mesh;
  return findDeclaration(*this, name);
}

/// A misspelt choice would equal no value, and so pass unnoticed.
static llvm::Error checkChoices(llvm::StringRef text,
                                llvm::ArrayRef<llvm::StringRef> choices) {
  for (size_t at = 0; (at = text.find_first_of("'\"")) != text.npos;) {
    llvm::StringRef word;
    std::tie(word, text) = text.drop_front(at + 1).split(text[at]);
    if (!llvm::is_contained(choices, word) &&
        !findNearName(word, choices).empty())
      return fail(Status::Invalid, "unknown choice {0}; {1}", quote(word),
                  suggest(word, choices));
  }
  return llvm::Error::success();
}

llvm::Expected<Expression> Target::parseExpression(llvm::StringRef text) const {
  llvm::Expected<Expression> expression = Expression::parse(text);
  if (!expression)
    return expression;
  llvm::SmallVector<llvm::StringRef> choices;
  for (const std::string &operand : expression->getNames()) {
    const Parameter *source = findSource(operand);
    if (!source)
      return getParameter(operand).takeError();
    llvm::append_range(choices, source->choices);
    // A target may have dropped a choice that a shared sweep still names.
    if (const Parameter *own = base ? base->findSource(operand) : nullptr)
      for (const std::string &choice : own->choices)
        if (!llvm::is_contained(choices, choice))
          choices.push_back(choice);
  }
  if (llvm::Error error = checkChoices(text, choices))
    return error;
  return expression;
}

} // namespace hilt
