// Reads a .npy file, and converts it to every element type.

#include "harness/tensors/Conversion.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/Npy.h"
#include "tests/parsers/Fuzzer.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace hilt;
using namespace hilt::test;
using enum ElementType;

static void checkRoundTrip(const Tensor &tensor) {
  require(std::ssize(tensor.bytes) == tensor.type.getByteSize(),
          "as many bytes as " + toString(tensor.type) + " has");
  std::string file;
  llvm::raw_string_ostream os(file);
  printNpy(tensor, os);
  require(requireValue(parseNpy({file, "printed"})) == tensor,
          "to read back the same " + toString(tensor.type));
}

static void checkConversion(const Tensor &tensor, ElementType element) {
  Tensor converted = tensor;
  if (isRefusal(convertElements(converted, element).takeError(), ""))
    return;
  const bool rounds = tensor.type.element == F64 && element == F32;
  for (const int64_t i : llvm::seq(tensor.getNumValues())) {
    const long double before = getNumber(tensor, i);
    const long double after = getNumber(converted, i);
    require(std::isnan(before)
                ? std::isnan(after)
                : after == (rounds ? static_cast<float>(before) : before),
            formatElement(tensor, i) + " to stay as " + toString(element));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::Expected<Tensor> tensor =
      parseNpy({llvm::toStringRef({data, size}), "input"});
  if (isRefusal(tensor.takeError(), "input:"))
    return 0;
  checkRoundTrip(*tensor);
  for (const ElementType element :
       {Bool, I8, I16, I32, I64, F32, F64, U8, U16, U32, U64})
    checkConversion(*tensor, element);
  return 0;
}
