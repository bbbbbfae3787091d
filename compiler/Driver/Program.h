// A compiled kernel: what to load, and how to get values in and out.
#pragma once

#include "compiler/Driver/FifoOutline.h"
#include "compiler/Driver/StreamInfo.h"
#include "compiler/Support/Tensor.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace hilt {

/// Bytes that lie at an address when a run starts.
struct Segment {
  uint32_t address = 0;
  std::vector<uint8_t> bytes;
};

/// Where the program keeps an argument or a result.
struct Binding {
  unsigned getDeviceElementBytes() const {
    return isIndex ? sizeof(int32_t) : getByteSize(type.element);
  }
  /// Needs a static shape.
  uint64_t getDeviceBytes() const {
    return type.getNumElements() * getDeviceElementBytes();
  }

  /// Of a result, the sizes may be open.
  TensorType type;
  /// The elements are of `index` type: I64 to the host, 32 bits on a tile.
  bool isIndex = false;
  /// Of an argument's elements. For a result, of a record of 32-bit words that
  /// the program fills in: the address of the elements, then the sizes.
  uint32_t address = 0;
  /// Of a sparse tensor, which has no address of its own.
  std::vector<Binding> fields = {};
  /// Whether the program may write an argument's elements.
  bool isWritten = true;
};

/// What the entry takes or gives, once sparse tensors have become their fields.
inline std::vector<Binding *>
getArrays(llvm::MutableArrayRef<Binding> bindings) {
  std::vector<Binding *> arrays;
  for (Binding &binding : bindings)
    llvm::append_range(arrays, llvm::make_pointer_range(
                                   binding.type.format
                                       ? llvm::MutableArrayRef(binding.fields)
                                       : llvm::MutableArrayRef(binding)));
  return arrays;
}

/// An argument, a result, a buffer or the heap. What lies between two regions
/// belongs to nothing.
struct Region {
  uint32_t address = 0;
  uint32_t bytes = 0;
  bool isWritten = false;
  std::string name;
};

struct OutputId {
  bool isResult = false;
  unsigned index = 0;
};

struct Program {
  /// Fills all unwritten global memory. It is a NaN as an f32 and, twice over,
  /// as an f64.
  static constexpr uint32_t PoisonWord = 0x7ffba5c3;

  /// Global memory at the start of a run, from regmap::GlobalBase. Inputs of
  /// other types than those compiled for are Status::Invalid.
  llvm::Expected<std::vector<uint8_t>>
  createGlobalMemory(llvm::ArrayRef<Tensor> inputs) const;

  /// Reads global memory after a run. A result that the program did not
  /// deliver, or that lies outside the memory, is Status::Mismatch.
  llvm::Expected<KernelOutputs>
  readOutputs(llvm::ArrayRef<uint8_t> globalMemory) const;

  /// The address and the static type of an output's elements, or of a sparse
  /// one's values, after a run that readOutputs() accepts.
  std::optional<Binding> findValues(OutputId output,
                                    llvm::ArrayRef<uint8_t> globalMemory) const;

  /// Where a write to global memory goes, unless the program may make it.
  std::optional<std::string> findStrayWrite(uint32_t address,
                                            uint32_t bytes) const;

  /// Why the program stored `code`, which is not 0, to RegHalt.
  std::string explainHalt(uint32_t code) const;

  /// The executable that every tile boots.
  std::vector<uint8_t> elf;
  /// Its contents for each tile's instruction memory and scratchpad.
  std::vector<Segment> tileSegments;
  /// Its constants in global memory.
  std::vector<Segment> globalSegments;
  uint32_t globalMemoryBytes = 0;
  /// In order of address.
  std::vector<Region> regions;

  std::vector<Binding> arguments;
  std::vector<Binding> results;
  /// "file:line:column: text" of each assertion, in the order of their codes.
  std::vector<std::string> assertions;
  /// After compileWithPlaces(), what line 1, 2 and so on of the ELF file's line
  /// tables stand for.
  std::vector<std::string> places;
  /// The RTL knows the first by the tag 1, and so on.
  std::vector<StreamInfo> streams;
  /// Known after compileWithOutline().
  FifoOutline fifos;

  /// No program for this kernel and configuration can take fewer cycles.
  uint64_t boundCycles = 0;
  /// Each is "file:line:column: text".
  std::vector<std::string> remarks;
};

} // namespace hilt
