#include "compiler/Transforms/Entry.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/SparseTypes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace hilt {

func::FuncOp getEntryFunction(ModuleOp module) {
  SmallVector<func::FuncOp> defined;
  llvm::DenseSet<StringAttr> called;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isDeclaration())
      continue;
    defined.push_back(function);
    if (auto uses = SymbolTable::getSymbolUses(function))
      for (const SymbolTable::SymbolUse &use : *uses)
        if (use.getSymbolRef().getRootReference() != function.getSymNameAttr())
          called.insert(use.getSymbolRef().getRootReference());
  }
  if (defined.empty()) {
    emitError(module.getLoc(), "the kernel has no 'func.func' with a body");
    return {};
  }

  auto uncalled = llvm::filter_to_vector(defined, [&](func::FuncOp function) {
    return !called.contains(function.getSymNameAttr());
  });
  if (uncalled.size() == 1)
    return uncalled.front();
  auto exported = llvm::filter_to_vector(
      defined, [](func::FuncOp function) { return function.isPublic(); });
  if (exported.size() == 1)
    return exported.front();

  ArrayRef<func::FuncOp> candidates = uncalled.empty() ? defined : uncalled;
  InFlightDiagnostic error =
      emitError(func::FuncOp(candidates.front()).getLoc(),
                "cannot tell which function is the entry: ");
  llvm::interleaveComma(candidates, error, [&](func::FuncOp function) {
    error << "@" << function.getSymName();
  });
  error
      << "; choose one with --entry, or with 'entry' in a sweep or a hilt.toml";
  return {};
}

Type getElementType(Type type) {
  if (auto field = dyn_cast<stencil::FieldType>(type))
    return field.getElementType();
  return getElementTypeOrSelf(type);
}

static std::optional<ElementType> toElementType(Type type) {
  if (type.isF32())
    return ElementType::F32;
  if (type.isF64())
    return ElementType::F64;
  if (type.isIndex() || type.isInteger(64))
    return ElementType::I64;
  if (type.isInteger(32))
    return ElementType::I32;
  if (type.isInteger(16))
    return ElementType::I16;
  if (type.isInteger(8))
    return ElementType::I8;
  if (type.isInteger(1))
    return ElementType::Bool;
  return std::nullopt;
}

/// Why the host cannot exchange a value of `type`, or nothing.
static StringRef getObjection(Type type) {
  if (type.getDialect().getNamespace() == "llvm")
    return "the host passes no pointers; if it is a timer, remove it and its "
           "calls";
  if (auto tensor = dyn_cast<RankedTensorType>(type);
      tensor && tensor.getEncoding() &&
      !sparse_tensor::getSparseTensorEncoding(type))
    return "the only encodings are sparse ones";
  if (isa<ShapedType>(type) && !isa<RankedTensorType, MemRefType>(type))
    return "expected a scalar, a ranked tensor or memref, or a stencil field";
  if (!toElementType(getElementType(type)))
    return "expected elements of i1, i8, i16, i32, i64, index, f32 or f64";
  return {};
}

/// `role` is "argument 0" or the like.
static FailureOr<TensorType> toTensorType(Type type, Location loc,
                                          const Twine &role) {
  if (StringRef objection = getObjection(type); !objection.empty())
    return emitError(loc, role) << " has type " << type << ": " << objection;

  TensorType result{.element = *toElementType(getElementType(type))};
  if (auto shaped = dyn_cast<ShapedType>(type))
    for (int64_t size : shaped.getShape())
      result.shape.push_back(ShapedType::isDynamic(size) ? TensorType::Dynamic
                                                         : size);
  if (auto encoding = sparse_tensor::getSparseTensorEncoding(type)) {
    if (llvm::Error error = getFormat(encoding).moveInto(result.format))
      return emitError(loc, role) << " has type " << type << ": "
                                  << llvm::toString(std::move(error));
    if (*llvm::max_element(result.shape) > TensorType::MaxSparseSize)
      return emitError(loc, role) << " has type " << type << ": a size exceeds "
                                  << TensorType::MaxSparseSize;
    return result;
  }
  if (getSaturatedProduct(result.shape, getByteSize(result.element)) >
      MaxGlobalBytes)
    return emitError(loc, role) << " has type " << type << ": it exceeds the "
                                << MaxGlobalBytes << " bytes of global memory";
  return result;
}

FailureOr<Signature> getSignature(func::FuncOp entry) {
  Signature signature;
  for (BlockArgument argument : entry.getArguments()) {
    Type type = argument.getType();
    if (isa<stencil::FieldType>(type))
      type = stencil::getStorageType(argument);
    FailureOr<TensorType> converted = toTensorType(
        type, argument.getLoc(), "argument " + Twine(argument.getArgNumber()));
    if (failed(converted))
      return failure();
    signature.arguments.push_back(*converted);
  }
  for (Type type : entry.getResultTypes()) {
    if (auto field = dyn_cast<stencil::FieldType>(type))
      type = field.getMemRefType();
    FailureOr<TensorType> converted = toTensorType(
        type, entry.getLoc(), "result " + Twine(signature.results.size()));
    if (failed(converted))
      return failure();
    signature.results.push_back(*converted);
  }
  return signature;
}

} // namespace hilt
