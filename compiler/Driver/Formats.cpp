#include "compiler/Driver/Formats.h"

#include "compiler/Support/Packing.h"
#include "compiler/Support/Status.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace hilt {

using Kind = SparseLevel::Kind;
using Levels = llvm::SmallVector<SparseLevel, 0>;

constexpr int64_t DefaultBlockSize = 2;

static Levels getBlockLevels(int64_t size) {
  if (size == 1)
    return {{Kind::Dense, 0}, {Kind::Compressed, 1}};
  return {{.kind = Kind::Dense, .dimension = 0, .divisor = size},
          {.kind = Kind::Compressed, .dimension = 1, .divisor = size},
          {.kind = Kind::Dense, .dimension = 0, .modulus = size},
          {.kind = Kind::Dense, .dimension = 1, .modulus = size}};
}

/// None if the format does not apply to the rank.
static Levels getPlainLevels(llvm::StringRef name, unsigned rank) {
  const bool isByColumns = name.ends_with("csc");
  if (rank < 2 || (rank > 2 && isByColumns))
    return {};
  Levels levels;
  for (const unsigned level : llvm::seq(rank))
    levels.push_back({Kind::Compressed, isByColumns ? 1 - level : level});
  if (name == "csr" || name == "csc")
    levels.front().kind = Kind::Dense;
  if (name == "coo") {
    for (SparseLevel &level : llvm::drop_begin(levels))
      level.kind = Kind::Singleton;
    for (SparseLevel &level : llvm::drop_end(levels))
      level.isUnique = false;
  }
  return levels;
}

static SparseFormat chooseFormat(SparseFormat format, unsigned rank,
                                 const Config &config) {
  const llvm::StringRef name = config.getChoice("sw.format");
  const int64_t block = config.getInteger("sw.block_size");
  const bool hasBlocks = format.levels.size() > rank;
  if (name == "bsr" && rank == 2 && (block != 0 || !hasBlocks)) {
    format.levels = getBlockLevels(block != 0 ? block : DefaultBlockSize);
  } else if (name == "declared" && rank == 2 && block == 1 && hasBlocks) {
    format.levels = getBlockLevels(block);
  } else if (name == "declared" && block > 1) {
    for (SparseLevel &level : format.levels) {
      level.divisor = level.divisor != 1 ? block : 1;
      level.modulus = level.modulus != 0 ? block : 0;
    }
  } else if (name != "declared" && name != "bsr") {
    if (Levels levels = getPlainLevels(name, rank); !levels.empty())
      format.levels = std::move(levels);
  }
  if (const int64_t bits = config.getInteger("sw.index_width"))
    format.positionBits = format.coordinateBits = bits;
  return format;
}

llvm::Expected<std::vector<TensorType>>
getStoredTypes(llvm::ArrayRef<Tensor> inputs, const Config &config) {
  llvm::Expected<Config> known = config.forCompiler();
  if (!known)
    return known.takeError();
  std::vector<TensorType> types;
  for (auto [number, input] : llvm::enumerate(inputs)) {
    TensorType &type = types.emplace_back(input.type);
    if (!type.format)
      continue;
    if (const int64_t bits = known->getInteger("sw.index_width");
        !llvm::is_contained({0, 8, 16, 32, 64}, bits))
      return fail(
          Status::Infeasible,
          "sw.index_width is {0}, but an index has 8, 16, 32 or 64 bits", bits);
    const SparseFormat format =
        chooseFormat(*type.format, type.shape.size(), *known);
    if (format == type.format)
      continue;
    llvm::Expected<PackedTensor> packed = pack(input, format);
    if (!packed)
      return fail(Status::Infeasible,
                  "argument {0} does not fit the format that sw.format, "
                  "sw.block_size and sw.index_width ask for: {1}",
                  number, llvm::toString(packed.takeError()));
    type = std::move(packed->type);
  }
  return types;
}

} // namespace hilt
