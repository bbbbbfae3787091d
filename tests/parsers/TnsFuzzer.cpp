// Reads a FROSTT file as tensors of several ranks, with open and fixed sizes.

#include "harness/tensors/Frostt.h"
#include "tests/parsers/EntryFiles.h"

#include "llvm/ADT/StringExtras.h"

using namespace hilt;
using namespace hilt::test;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using enum ElementType;
  constexpr EntryFormat Format{parseFrostt, printFrostt};
  constexpr int64_t Open = TensorType::Dynamic;
  const llvm::StringRef text = llvm::toStringRef({data, size});

  for (const TensorType &type :
       {TensorType{F64, {Open}}, TensorType{U64, {Open}},
        TensorType{I8, {Open, Open}}, TensorType{Bool, {Open, 4}},
        TensorType{F32, {Open, Open, Open}}, TensorType{I64, {2, Open, 4}}})
    if (std::optional<Tensor> tensor = readEntries(Format, text, type))
      checkRoundTrip(Format, *tensor, type);
  readEntries(Format, text, {F32, {}});
  return 0;
}
