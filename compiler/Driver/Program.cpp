#include "compiler/Driver/Program.h"

#include "compiler/Support/Packing.h"
#include "compiler/Support/Status.h"
#include "compiler/Target/RegisterMap.h"
#include "compiler/runtime/HaltCode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm::support::endian;

namespace hilt {

/// The bytes at `address`, if all of them are in `memory`.
static std::optional<llvm::ArrayRef<uint8_t>>
slice(llvm::ArrayRef<uint8_t> memory, uint32_t address, uint64_t bytes) {
  if (bytes == 0)
    return llvm::ArrayRef<uint8_t>();
  const uint64_t offset = address - regmap::GlobalBase;
  if (address < regmap::GlobalBase || offset > memory.size() ||
      bytes > memory.size() - offset)
    return std::nullopt;
  return memory.slice(offset, bytes);
}

static llvm::Error writeArgument(const Binding &binding, const Tensor &input,
                                 size_t index, uint8_t *destination) {
  if (input.type != binding.type ||
      std::ssize(input.bytes) != input.type.getByteSize())
    return fail(Status::Invalid,
                "argument {0} was compiled as {1}, but its input is {2}", index,
                toString(binding.type), toString(input.type));
  if (!binding.isIndex) {
    llvm::copy(input.bytes, destination);
    return llvm::Error::success();
  }
  for (int64_t i = 0; i < input.type.getNumElements(); ++i) {
    const auto value =
        static_cast<int64_t>(read64le(&input.bytes[i * sizeof(int64_t)]));
    if (!llvm::isInt<32>(value))
      return fail(Status::Invalid,
                  "argument {0} holds the index {1}, which does not fit the "
                  "control core's 32 bits",
                  index, value);
    write32le(destination + i * sizeof(int32_t), value);
  }
  return llvm::Error::success();
}

static llvm::Error
writeSparseArgument(const Binding &binding, const Tensor &input, size_t index,
                    llvm::function_ref<uint8_t *(uint32_t)> at) {
  if (!input.isSparse() || !binding.type.format)
    return fail(Status::Invalid,
                "argument {0} is sparse, but its input is dense", index);
  llvm::Expected<PackedTensor> packed = pack(input, *binding.type.format);
  if (!packed)
    return packed.takeError();
  if (packed->type != binding.type)
    return fail(
        Status::Invalid,
        "argument {0} was compiled for other entries than its input has",
        index);
  for (auto [field, array] : llvm::zip_equal(binding.fields, packed->fields))
    if (llvm::Error error =
            writeArgument(field, array, index, at(field.address)))
      return error;
  return llvm::Error::success();
}

llvm::Expected<std::vector<uint8_t>>
Program::createGlobalMemory(llvm::ArrayRef<Tensor> inputs) const {
  if (inputs.size() != arguments.size())
    return fail(Status::Invalid,
                "the kernel has {0} arguments, but there are {1} inputs",
                arguments.size(), inputs.size());
  std::vector<uint8_t> memory(globalMemoryBytes);
  for (size_t offset = 0; offset + sizeof(PoisonWord) <= memory.size();
       offset += sizeof(PoisonWord))
    write32le(&memory[offset], PoisonWord);

  auto at = [&](uint32_t address) {
    return memory.data() + (address - regmap::GlobalBase);
  };
  for (const Segment &segment : globalSegments)
    llvm::copy(segment.bytes, at(segment.address));
  for (auto [index, binding, input] : llvm::enumerate(arguments, inputs))
    if (llvm::Error error =
            binding.type.format
                ? writeSparseArgument(binding, input, index, at)
                : writeArgument(binding, input, index, at(binding.address)))
      return error;
  return memory;
}

/// `binding` has a static shape and the address of the elements.
static std::optional<Tensor> readTensor(const Binding &binding,
                                        llvm::ArrayRef<uint8_t> memory) {
  // A broken run can claim sizes whose product overflows.
  uint64_t size = binding.getDeviceElementBytes();
  for (int64_t extent : binding.type.shape)
    size = llvm::SaturatingMultiply<uint64_t>(size, extent);
  const std::optional<llvm::ArrayRef<uint8_t>> bytes =
      slice(memory, binding.address, size);
  if (!bytes)
    return std::nullopt;
  if (!binding.isIndex)
    return Tensor{binding.type, bytes->vec()};

  Tensor tensor{binding.type, std::vector<uint8_t>(binding.type.getByteSize())};
  for (int64_t i = 0; i < binding.type.getNumElements(); ++i)
    write64le(&tensor.bytes[i * sizeof(int64_t)],
              llvm::SignExtend64<32>(read32le(&(*bytes)[i * sizeof(int32_t)])));
  return tensor;
}

/// Follows a result's record to its elements.
static std::optional<Binding> resolveResult(Binding binding,
                                            llvm::ArrayRef<uint8_t> memory) {
  const std::optional<llvm::ArrayRef<uint8_t>> record =
      slice(memory, binding.address,
            (1 + binding.type.shape.size()) * sizeof(uint32_t));
  if (!record)
    return std::nullopt;
  binding.address = read32le(record->data());
  for (auto [dim, extent] : llvm::enumerate(binding.type.shape)) {
    const uint32_t actual = read32le(&(*record)[(1 + dim) * sizeof(uint32_t)]);
    if (extent != TensorType::Dynamic && extent != actual)
      return std::nullopt;
    extent = actual;
  }
  return binding;
}

std::optional<Binding>
Program::findValues(OutputId output,
                    llvm::ArrayRef<uint8_t> globalMemory) const {
  const Binding &whole = (output.isResult ? results : arguments)[output.index];
  const Binding &values =
      whole.type.format
          ? whole.fields[whole.type.format->getFields().size() - 1]
          : whole;
  return output.isResult ? resolveResult(values, globalMemory) : values;
}

std::optional<std::string> Program::findStrayWrite(uint32_t address,
                                                   uint32_t bytes) const {
  auto after = std::ranges::upper_bound(regions, address, {}, &Region::address);
  if (after == regions.begin())
    return "before all of the program's memory";
  const Region &region = *std::prev(after);
  const uint32_t offset = address - region.address;
  if (offset + bytes > region.bytes)
    return llvm::formatv("up to {0} bytes past the end of {1}",
                         offset + bytes - region.bytes, region.name);
  if (!region.isWritten)
    return llvm::formatv("at byte {0} of {1}, which the kernel only reads",
                         offset, region.name);
  return std::nullopt;
}

llvm::Expected<KernelOutputs>
Program::readOutputs(llvm::ArrayRef<uint8_t> globalMemory) const {
  std::vector<Tensor> arrays;
  auto getParts = [](const Binding &binding) {
    return binding.type.format ? llvm::ArrayRef(binding.fields)
                               : llvm::ArrayRef(binding);
  };
  for (const Binding &binding : arguments) {
    for (const Binding &part : getParts(binding)) {
      std::optional<Tensor> tensor = readTensor(part, globalMemory);
      if (!tensor)
        return fail(Status::Error, "this is not the program's global memory");
      arrays.push_back(std::move(*tensor));
    }
  }
  for (auto [index, binding] : llvm::enumerate(results)) {
    for (const Binding &part : getParts(binding)) {
      const std::optional<Binding> found = resolveResult(part, globalMemory);
      std::optional<Tensor> tensor =
          found ? readTensor(*found, globalMemory) : std::nullopt;
      if (!tensor)
        return fail(
            Status::Mismatch,
            "the program left no valid address and sizes for result {0}",
            index);
      arrays.push_back(std::move(*tensor));
    }
  }
  auto getTypes = [](llvm::ArrayRef<Binding> bindings) {
    return llvm::map_to_vector<0>(
        bindings, [](const Binding &binding) { return binding.type; });
  };
  return unpackOutputs(std::move(arrays), getTypes(arguments),
                       getTypes(results));
}

std::string Program::explainHalt(uint32_t code) const {
  if (code == runtime::HaltOutOfHeap)
    return llvm::formatv(
        "the kernel ran out of heap, in {0} bytes of global memory; "
        "sw.heap_kib sets its size",
        globalMemoryBytes);
  if (code >= runtime::HaltFirstAssertion &&
      code - runtime::HaltFirstAssertion < assertions.size())
    return assertions[code - runtime::HaltFirstAssertion];
  return llvm::formatv("the program halted with the unknown code {0:x}", code);
}

} // namespace hilt
