#include "compiler/Target/Target.h"

#include "compiler/Support/Status.h"
#include "compiler/Support/Suggest.h"

#include "llvm/ADT/STLExtras.h"

namespace hilt {

const Parameter *Target::findParameter(llvm::StringRef name) const {
  auto found = llvm::find_if(parameters, [&](const Parameter &parameter) {
    return parameter.name == name;
  });
  return found == parameters.end() ? nullptr : &*found;
}

llvm::Expected<const Parameter *>
Target::getParameter(llvm::StringRef name) const {
  if (const Parameter *parameter = findParameter(name))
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
  return findParameter(name);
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
