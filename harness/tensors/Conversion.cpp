#include "harness/tensors/Conversion.h"

#include "compiler/Support/Status.h"
#include "harness/tensors/Elements.h"

#include <cmath>

namespace hilt {

llvm::Expected<std::string> convertElements(Tensor &tensor,
                                            ElementType element) {
  const TensorType type{element, tensor.type.shape};
  if (llvm::Error error = checkSizeLimit(type))
    return error;
  const ElementType found = tensor.type.element;
  const bool mayRound = isFloat(found) && isFloat(element);
  const int64_t count = type.getNumElements();
  Tensor result = createZeros(type);
  int64_t rounded = 0;
  for (int64_t i = 0; i < count; ++i) {
    const long double value = getNumber(tensor, i);
    setNumber(result, i, value);
    const long double stored = getNumber(result, i);
    if (stored == value || (std::isnan(stored) && std::isnan(value)))
      continue;
    if (!mayRound || std::isinf(stored))
      return fail(Status::Invalid,
                  "element {0} is {1}, which {2} cannot hold{3}",
                  formatIndex(type.shape, i), formatElement(tensor, i),
                  toString(element), mayRound ? "" : " exactly");
    ++rounded;
  }
  tensor = std::move(result);
  const std::string remark = llvm::formatv("converted from {0} to {1}",
                                           toString(found), toString(element));
  if (rounded == 0)
    return remark + ", exactly";
  return llvm::formatv("{0}, which rounds {1} of {2} elements", remark, rounded,
                       count);
}

std::string reinterpretAsSignless(Tensor &tensor, ElementType element) {
  const ElementType found = std::exchange(tensor.type.element, element);
  for (int64_t i = 0, count = tensor.getNumValues(); i < count; ++i)
    if (getNumber(tensor, i) < 0)
      return llvm::formatv(
          "{0} is taken for {1} bit for bit, so element {2} is {3} and not {4}",
          toString(found), toString(element), formatIndex(tensor, i),
          formatElement(tensor, i), getBits(tensor, i));
  return "";
}

} // namespace hilt
