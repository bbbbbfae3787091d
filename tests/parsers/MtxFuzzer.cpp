// Reads a Matrix Market file as matrices and as a vector.

#include "harness/tensors/MatrixMarket.h"
#include "tests/parsers/EntryFiles.h"

#include "llvm/ADT/StringExtras.h"

using namespace hilt;
using namespace hilt::test;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using enum ElementType;
  constexpr EntryFormat Format{parseMatrixMarket, printMatrixMarket};
  constexpr int64_t Open = TensorType::Dynamic;
  const llvm::StringRef text = llvm::toStringRef({data, size});

  for (const ElementType element : {Bool, I8, I64, U64, F32, F64}) {
    TensorType type{element, {Open, Open}};
    if (element == F64)
      type.format.emplace();
    if (std::optional<Tensor> matrix = readEntries(Format, text, type))
      checkRoundTrip(Format, *matrix, type);
  }
  readEntries(Format, text, {F32, {Open}});
  return 0;
}
