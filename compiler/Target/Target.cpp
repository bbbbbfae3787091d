#include "compiler/Target/Target.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"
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
  return fail(Status::Invalid, "target '{0}' has no parameter '{1}'; {2}",
              this->name, name, suggest(name, known));
}

const Parameter *Target::findSource(llvm::StringRef name) const {
  auto [base, side] = name.rsplit('.');
  const Parameter *mesh = findParameter(base);
  if (mesh && mesh->type == ParameterType::Mesh &&
      (side == "columns" || side == "rows"))
    return mesh;
  return findDeclaration(*this, name);
}

llvm::Expected<Expression> Target::parseExpression(llvm::StringRef text) const {
  llvm::Expected<Expression> expression = Expression::parse(text);
  if (expression)
    for (const std::string &operand : expression->getNames())
      if (!findSource(operand))
        return getParameter(operand).takeError();
  return expression;
}

} // namespace hilt
