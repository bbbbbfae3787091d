#include "compiler/Transforms/SparseTypes.h"

#include "compiler/Support/Packing.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

using Kind = SparseLevel::Kind;

constexpr StringLiteral SparseInputsAttrName = "hilt.sparse_inputs";
constexpr std::array<std::pair<Kind, LevelFormat>, 4> LevelKinds{
    {{Kind::Dense, LevelFormat::Dense},
     {Kind::Compressed, LevelFormat::Compressed},
     {Kind::LooseCompressed, LevelFormat::LooseCompressed},
     {Kind::Singleton, LevelFormat::Singleton}}};

bool hasSparseTensors(Operation *root) {
  auto find = [](Block *block) {
    auto isSparse = [](Operation &op) { return hasAnySparseResult(&op); };
    return hasAnySparseType(block->getArgumentTypes()) ||
                   llvm::any_of(*block, isSparse)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return root->walk(find).wasInterrupted();
}

static llvm::Expected<SparseLevel> getLevel(LevelType type, AffineExpr index) {
  const auto *kind = llvm::find_if(
      LevelKinds, [&](auto pair) { return pair.second == type.getLvlFmt(); });
  if (kind == LevelKinds.end())
    return llvm::createStringError("the host packs only dense, compressed, "
                                   "loose_compressed and singleton levels");
  SparseLevel level{.kind = kind->first,
                    .isUnique = isUniqueLT(type),
                    .isOrdered = isOrderedLT(type),
                    .isInterleaved = isSingletonLT(type) &&
                                     !type.isa<LevelPropNonDefault::SoA>()};
  // The verifier allows only blocks beside plain dimensions.
  if (auto blocked = dyn_cast<AffineBinaryOpExpr>(index)) {
    (index.getKind() == AffineExprKind::Mod ? level.modulus : level.divisor) =
        cast<AffineConstantExpr>(blocked.getRHS()).getValue();
    index = blocked.getLHS();
  }
  level.dimension = cast<AffineDimExpr>(index).getPosition();
  return level;
}

SmallVector<unsigned> getBlockSizes(const SparseTensorType &type) {
  SmallVector<unsigned> sizes(type.getDimRank());
  for (const AffineExpr level : type.getExpandedDimToLvl().getResults()) {
    auto quotient = dyn_cast<AffineBinaryOpExpr>(level);
    if (level.getKind() != AffineExprKind::FloorDiv)
      continue;
    auto dimension = dyn_cast<AffineDimExpr>(quotient.getLHS());
    auto size = dyn_cast<AffineConstantExpr>(quotient.getRHS());
    if (dimension && size)
      sizes[dimension.getPosition()] = size.getValue();
  }
  return sizes;
}

llvm::Expected<SparseFormat> getFormat(SparseTensorEncodingAttr encoding) {
  if (encoding.isSlice())
    return llvm::createStringError(
        "a slice has no storage of its own; pass the whole tensor");
  AffineMap map = encoding.getDimToLvl();
  if (!map)
    map = AffineMap::getMultiDimIdentityMap(encoding.getLvlRank(),
                                            encoding.getContext());
  if (!map.isPermutation() && !isBlockSparsity(map))
    return llvm::createStringError(
        "its map is neither a permutation nor blocks");
  SparseFormat format{.positionBits = encoding.getPosWidth(),
                      .coordinateBits = encoding.getCrdWidth()};
  for (auto [type, index] :
       llvm::zip_equal(encoding.getLvlTypes(), map.getResults()))
    if (llvm::Error error =
            getLevel(type, index).moveInto(format.levels.emplace_back()))
      return error;
  for (auto [number, level] : llvm::enumerate(format.levels))
    if (level.isInterleaved &&
        format.skipSingletons(number) != format.levels.size())
      return llvm::createStringError(
          "a singleton level above other levels must be 'singleton(soa)'");
  if (encoding.getExplicitVal() && isDenseLT(encoding.getLvlTypes().back()))
    return llvm::createStringError(
        "a dense last level stores zeros, so it can have no explicitVal");
  return format;
}

SparseTensorEncodingAttr withFormat(SparseTensorEncodingAttr encoding,
                                    const SparseFormat &format) {
  MLIRContext *context = encoding.getContext();
  SmallVector<LevelType> types;
  SmallVector<AffineExpr> indices;
  for (const SparseLevel &level : format.levels) {
    std::vector<LevelPropNonDefault> properties;
    if (!level.isUnique)
      properties.push_back(LevelPropNonDefault::Nonunique);
    if (!level.isOrdered)
      properties.push_back(LevelPropNonDefault::Nonordered);
    if (level.kind == Kind::Singleton && !level.isInterleaved)
      properties.push_back(LevelPropNonDefault::SoA);
    if (std::optional<LevelType> type = LevelType::buildLvlType(
            LevelKinds[llvm::to_underlying(level.kind)].second, properties))
      types.push_back(*type);
    const AffineExpr index = getAffineDimExpr(level.dimension, context);
    indices.push_back(level.modulus != 0 ? index % level.modulus
                                         : index.floorDiv(level.divisor));
  }
  return SparseTensorEncodingAttr::get(
      context, types,
      AffineMap::get(encoding.getDimRank(), 0, indices, context), AffineMap(),
      format.positionBits, format.coordinateBits, encoding.getExplicitVal(),
      encoding.getImplicitVal());
}

/// The lists of `input`, with their names in the attribute.
static auto getLists(SparseInput &input) {
  return std::array<std::pair<StringRef, SmallVectorImpl<int64_t> *>, 5>{
      {{"sizes", &input.levelSizes},
       {"lengths", &input.lengths},
       {"positions", &input.occupancy.positions},
       {"prefixes", &input.occupancy.prefixes},
       {"indices", &input.occupancy.indices}}};
}

void setSparseInputs(func::FuncOp entry, ArrayRef<TensorType> types) {
  Builder builder(entry);
  SmallVector<Attribute> inputs;
  for (auto [number, type] : llvm::enumerate(types)) {
    if (!type.format || !type.occupancy)
      continue;
    SparseInput input{.occupancy = *type.occupancy};
    for (const SparseLevel &level : type.format->levels)
      input.levelSizes.push_back(level.getSize(type.shape));
    for (const TensorType &field : getFieldTypes(type))
      input.lengths.push_back(field.getNumElements());
    NamedAttrList fields;
    fields.set("argument",
               builder.getI64IntegerAttr(static_cast<int64_t>(number)));
    for (auto [name, list] : getLists(input))
      fields.set(name, builder.getDenseI64ArrayAttr(*list));
    inputs.push_back(fields.getDictionary(entry.getContext()));
  }
  entry->removeAttr(SparseInputsAttrName);
  if (!inputs.empty())
    entry->setAttr(SparseInputsAttrName, builder.getArrayAttr(inputs));
}

std::map<unsigned, SparseInput> getSparseInputs(func::FuncOp entry) {
  std::map<unsigned, SparseInput> inputs;
  if (auto all = entry->getAttrOfType<ArrayAttr>(SparseInputsAttrName))
    for (Attribute input : all) {
      auto fields = dyn_cast<DictionaryAttr>(input);
      auto argument = fields ? fields.getAs<IntegerAttr>("argument") : nullptr;
      if (!argument)
        continue;
      for (auto [name, list] : getLists(inputs[argument.getInt()]))
        if (auto numbers = fields.getAs<DenseI64ArrayAttr>(name))
          llvm::append_range(*list, numbers.asArrayRef());
    }
  return inputs;
}

} // namespace hilt
