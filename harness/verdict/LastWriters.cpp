#include "harness/verdict/LastWriters.h"

#include "compiler/Target/RegisterMap.h"
#include "harness/tensors/Elements.h"

#include "llvm/ADT/Sequence.h"

#include <cstring>

namespace hilt {

static std::optional<uint32_t>
findAddress(const Program &program, llvm::ArrayRef<uint8_t> memory,
            OutputId output, const Tensor &tensor, int64_t element) {
  const std::optional<Binding> values = program.findValues(output, memory);
  if (!values)
    return std::nullopt;
  const unsigned size = values->getDeviceElementBytes();
  if (!tensor.isSparse())
    return values->address + element * size;

  // Where an entry is stored shows if each value is its own number, from 1.
  const int64_t count = values->type.getNumElements();
  if (!llvm::isUIntN(8 * size, count))
    return std::nullopt;
  std::vector<uint8_t> numbered = memory;
  for (const uint64_t number : llvm::seq<uint64_t>(1, count + 1))
    std::memcpy(
        &numbered[values->address - regmap::GlobalBase + (number - 1) * size],
        &number, size);
  const std::optional<KernelOutputs> outputs =
      llvm::expectedToOptional(program.readOutputs(numbered));
  if (!outputs)
    return std::nullopt;
  const Tensor &entries =
      (output.isResult ? outputs->results : outputs->arguments)[output.index];
  for (const int64_t entry : llvm::seq(entries.getNumValues()))
    if (entries.getIndices(entry) == tensor.getIndices(element))
      return values->address + (getBits(entries, entry) - 1) * size;
  return std::nullopt;
}

llvm::Error
judgeWithLastWriters(const Program &program, llvm::ArrayRef<Tensor> inputs,
                     Testbed &testbed,
                     llvm::function_ref<llvm::Error(Witness)> judge) {
  // By the address of an element.
  std::map<uint32_t, std::optional<GlobalWrite>> writes;
  auto describe = [&](OutputId output, const Tensor &tensor,
                      int64_t element) -> std::string {
    const std::optional<uint32_t> address =
        findAddress(program, testbed.getMemory(), output, tensor, element);
    if (!address)
      return "";
    const std::optional<GlobalWrite> &write = writes[*address];
    if (!write)
      return "; no tile wrote it";
    return llvm::formatv("; last written by {0} in cycle {1}",
                         write->tile.getName(), write->cycle);
  };

  llvm::Error verdict = judge(describe);
  if (writes.empty())
    return verdict;
  llvm::consumeError(std::move(verdict));
  if (llvm::Error error =
          testbed.replay(program, inputs, [&](const GlobalWrite &write) {
            for (auto element = writes.lower_bound(write.address);
                 element != writes.end() &&
                 element->first - write.address < write.bytes;
                 ++element)
              element->second = write;
          }))
    return error;
  return judge(describe);
}

} // namespace hilt
