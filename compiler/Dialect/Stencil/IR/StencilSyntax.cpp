// The dialect's registration, and the syntax that ODS cannot declare.

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/Builders.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace hilt::stencil;

//===----------------------------------------------------------------------===//
// Directives that name an old spelling when they meet it
//===----------------------------------------------------------------------===//

static ParseResult parseCastOperand(OpAsmParser &parser,
                                    OpAsmParser::UnresolvedOperand &field) {
  if (parser.parseOperand(field))
    return failure();
  SMLoc loc = parser.getCurrentLocation();
  if (succeeded(parser.parseOptionalLParen()))
    return parser.emitError(loc, "expected the bounds in the result type; "
                                 "bounds on the cast are the Open Earth "
                                 "Compiler's spelling");
  return success();
}

static void printCastOperand(OpAsmPrinter &printer, Operation *, Value field) {
  printer << field;
}

static ParseResult parseStoreRange(OpAsmParser &parser, BoundsAttr &bounds) {
  if (parser.parseLParen())
    return failure();
  SMLoc loc = parser.getCurrentLocation();
  if (succeeded(parser.parseOptionalLSquare()))
    return parser.emitError(loc, "expected a range such as (<[0], [8]>); older "
                                 "xDSL wrote ([0] : [8])");
  return failure(parser.parseCustomAttributeWithFallback(bounds) ||
                 parser.parseRParen());
}

static void printStoreRange(OpAsmPrinter &printer, Operation *,
                            BoundsAttr bounds) {
  printer << '(';
  printer.printStrippedAttrOrType(bounds);
  printer << ')';
}

static ParseResult parseBufferResult(OpAsmParser &parser, Type &type) {
  if (parser.parseOptionalArrow())
    return parser.emitError(parser.getNameLoc(),
                            "expected '->' and a result type; older xDSL wrote "
                            "one type only");
  return parser.parseType(type);
}

static void printBufferResult(OpAsmPrinter &printer, Operation *, Type type) {
  printer << "-> " << type;
}

//===----------------------------------------------------------------------===//
// CombineOp
//===----------------------------------------------------------------------===//

/// Unlike a list of ODS, one of xDSL may be empty, as in `lower = ( : )`.
static ParseResult parseTypes(OpAsmParser &parser,
                              SmallVectorImpl<Type> &types) {
  Type first;
  OptionalParseResult result = parser.parseOptionalType(first);
  if (!result.has_value() || failed(*result))
    return failure(result.has_value());
  types.push_back(first);
  return parser.parseOptionalComma() ? success() : parser.parseTypeList(types);
}

static void printTypes(OpAsmPrinter &printer, Operation *, TypeRange types) {
  llvm::interleaveComma(types, printer);
}

#define GET_OP_CLASSES
#include "compiler/Dialect/Stencil/IR/StencilOps.cpp.inc"

//===----------------------------------------------------------------------===//
// ApplyOp
//===----------------------------------------------------------------------===//

/// Parses `%value : type` as the next operand.
static ParseResult parseTypedOperand(OpAsmParser &parser,
                                     OperationState &state) {
  OpAsmParser::UnresolvedOperand operand;
  Type type;
  return failure(parser.parseOperand(operand) || parser.parseColonType(type) ||
                 parser.resolveOperand(operand, type, state.operands));
}

static ParseResult parseApplyOutputs(OpAsmParser &parser,
                                     OperationState &state) {
  if (succeeded(parser.parseOptionalKeyword("outs")))
    return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
      return parseTypedOperand(parser, state);
    });
  if (parser.parseOptionalArrow())
    return parser.emitError(parser.getCurrentLocation(),
                            "expected '->' or 'outs'");
  if (parser.parseOptionalLParen())
    return parser.emitError(parser.getCurrentLocation(),
                            "expected result types in parentheses; a bare type "
                            "is the Open Earth Compiler's spelling");
  return failure(parser.parseTypeList(state.types) || parser.parseRParen());
}

ParseResult ApplyOp::parse(OpAsmParser &parser, OperationState &result) {
  SmallVector<OpAsmParser::Argument> arguments;
  auto parseArgument = [&]() -> ParseResult {
    if (parser.parseArgument(arguments.emplace_back()) || parser.parseEqual() ||
        parseTypedOperand(parser, result))
      return failure();
    arguments.back().type = result.operands.back().getType();
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren,
                                     parseArgument) ||
      parseApplyOutputs(parser, result) ||
      parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
      parser.parseRegion(*result.addRegion(), arguments))
    return failure();

  auto &properties = result.getOrAddProperties<Properties>();
  properties.operandSegmentSizes = {
      static_cast<int32_t>(arguments.size()),
      static_cast<int32_t>(result.operands.size() - arguments.size())};
  if (succeeded(parser.parseOptionalKeyword("to")))
    return parser.parseCustomAttributeWithFallback(properties.bounds);
  return success();
}

void ApplyOp::print(OpAsmPrinter &p) {
  p << '(';
  llvm::interleaveComma(getBody()->getArguments(), p, [&](BlockArgument arg) {
    p << arg << " = " << getArgs()[arg.getArgNumber()] << " : "
      << arg.getType();
  });
  if (isBufferForm()) {
    p << ") outs (";
    llvm::interleaveComma(
        getOuts(), p, [&](Value out) { p << out << " : " << out.getType(); });
  } else {
    p << ") -> (" << getResultTypes();
  }
  p << ')';
  p.printOptionalAttrDictWithKeyword(
      (*this)->getAttrs(), {getBoundsAttrName(), getOperandSegmentSizeAttr()});
  p << ' ';
  p.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
  if (BoundsAttr bounds = getBoundsAttr()) {
    p << " to ";
    p.printStrippedAttrOrType(bounds);
  }
}

//===----------------------------------------------------------------------===//
// AccessOp
//===----------------------------------------------------------------------===//

ParseResult AccessOp::parse(OpAsmParser &parser, OperationState &result) {
  OpAsmParser::UnresolvedOperand grid;
  Point offset;
  Point axes;
  int64_t axis = 0;
  auto parseAxis = [&]() -> ParseResult {
    ++axis;
    if (succeeded(parser.parseOptionalKeyword("_")))
      return success();
    axes.push_back(axis - 1);
    return parser.parseInteger(offset.emplace_back());
  };
  GridType type;
  if (parser.parseOperand(grid) ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseAxis) ||
      parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
      parser.parseColonType(type) ||
      parser.resolveOperand(grid, type, result.operands))
    return failure();
  result.addTypes(type.getElementType());

  auto &properties = result.getOrAddProperties<Properties>();
  properties.offset = parser.getChecked<IndexAttr>(
      grid.location, parser.getContext(), ArrayRef(offset));
  if (!properties.offset)
    return failure();
  // The identity is left out, so that equal accesses are equal operations.
  if (std::ssize(axes) != axis)
    properties.offset_mapping = IndexAttr::get(parser.getContext(), axes);
  return success();
}

void AccessOp::print(OpAsmPrinter &p) {
  auto apply = (*this)->getParentOfType<ApplyOp>();
  SmallVector<std::string> offsets(apply.getRank(), "_");
  for (auto [axis, offset] : llvm::zip_equal(getAxes(), getOffset()))
    offsets[axis] = std::to_string(offset);
  p << ' ' << getGrid() << '[' << llvm::join(offsets, ", ") << ']';
  p.printOptionalAttrDictWithKeyword(
      (*this)->getAttrs(), {getOffsetAttrName(), getOffsetMappingAttrName()});
  p << " : " << getGrid().getType();
}

//===----------------------------------------------------------------------===//
// StoreResultOp
//===----------------------------------------------------------------------===//

ParseResult StoreResultOp::parse(OpAsmParser &parser, OperationState &result) {
  OpAsmParser::UnresolvedOperand value;
  OptionalParseResult hasValue = parser.parseOptionalOperand(value);
  ResultType type;
  if ((hasValue.has_value() && failed(*hasValue)) ||
      parser.parseOptionalAttrDictWithKeyword(result.attributes) ||
      parser.parseColonType(type))
    return failure();
  result.addTypes(type);
  if (!hasValue.has_value())
    return success();
  return parser.resolveOperand(value, type.getElementType(), result.operands);
}

void StoreResultOp::print(OpAsmPrinter &p) {
  if (getValue())
    p << ' ' << getValue();
  p.printOptionalAttrDictWithKeyword((*this)->getAttrs());
  p << " : " << getType();
}

//===----------------------------------------------------------------------===//
// StencilDialect
//===----------------------------------------------------------------------===//

namespace {
/// Stencil programs may be inlined, and so may helpers called from an apply.
struct StencilInliner final : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override {
    return true;
  }
  bool isLegalToInline(Operation *, Region *, bool,
                       IRMapping &) const override {
    return true;
  }
};
} // namespace

#include "compiler/Dialect/Stencil/IR/StencilDialect.cpp.inc"

void StencilDialect::initialize() {
  registerAttributesAndTypes();
  addOperations<
#define GET_OP_LIST
#include "compiler/Dialect/Stencil/IR/StencilOps.cpp.inc"
      >();
  addInterfaces<StencilInliner>();
}
