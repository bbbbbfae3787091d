#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hilt::stencil;

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Stencil/IR/StencilAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Stencil/IR/StencilTypes.cpp.inc"

void StencilDialect::registerAttributesAndTypes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "compiler/Dialect/Stencil/IR/StencilAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "compiler/Dialect/Stencil/IR/StencilTypes.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// IndexAttr and BoundsAttr
//===----------------------------------------------------------------------===//

static ParseResult parsePoint(AsmParser &parser, Point &point) {
  if (parser.parseOptionalLSquare())
    return parser.emitError(parser.getCurrentLocation(),
                            "expected a list in square brackets, as in "
                            "<[1, 0]>; older xDSL wrote <1, 0>");
  return failure(parser.parseCommaSeparatedList([&] {
    return parser.parseInteger(point.emplace_back());
  }) || parser.parseRSquare());
}

Attribute IndexAttr::parse(AsmParser &parser, Type) {
  SMLoc loc = parser.getCurrentLocation();
  Point values;
  if (parser.parseLess() || parsePoint(parser, values) || parser.parseGreater())
    return {};
  return parser.getChecked<IndexAttr>(loc, parser.getContext(),
                                      ArrayRef(values));
}

void IndexAttr::print(AsmPrinter &printer) const {
  printer << "<[" << getValues() << "]>";
}

LogicalResult IndexAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                ArrayRef<int64_t> values) {
  if (values.empty() || values.size() > MaxRank)
    return emitError() << "expected 1 to " << MaxRank << " axes, got "
                       << values.size();
  for (int64_t value : values)
    if (value < -MaxCoordinate || value > MaxCoordinate)
      return emitError() << "expected a coordinate within +-" << MaxCoordinate
                         << ", got " << value;
  return success();
}

Attribute BoundsAttr::parse(AsmParser &parser, Type) {
  SMLoc loc = parser.getCurrentLocation();
  Box box;
  if (parser.parseLess() || parsePoint(parser, box.lower) ||
      parser.parseComma() || parsePoint(parser, box.upper) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<BoundsAttr>(
      loc, parser.getContext(), ArrayRef(box.lower), ArrayRef(box.upper));
}

void BoundsAttr::print(AsmPrinter &printer) const {
  printer << "<[" << getLower() << "], [" << getUpper() << "]>";
}

LogicalResult BoundsAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<int64_t> lower,
                                 ArrayRef<int64_t> upper) {
  if (failed(IndexAttr::verify(emitError, lower)) ||
      failed(IndexAttr::verify(emitError, upper)))
    return failure();
  if (lower.size() != upper.size())
    return emitError() << "expected corners of one rank, got " << lower.size()
                       << " and " << upper.size();
  Box box{Point(lower), Point(upper)};
  if (box.isEmpty())
    return emitError() << "expected each upper bound to exceed its lower "
                          "bound, got "
                       << box.str();
  int64_t points = 1;
  for (int64_t size : box.getShape()) {
    points *= size;
    if (points > MaxPoints)
      return emitError() << "expected at most " << MaxPoints << " points, got "
                         << box.str();
  }
  return success();
}

//===----------------------------------------------------------------------===//
// FieldType and TempType
//===----------------------------------------------------------------------===//

bool GridType::classof(Type type) {
  return llvm::isa<FieldType, TempType>(type);
}

/// Calls `function` with the FieldType or the TempType that `type` is.
template <typename Function>
static auto visit(GridType type, Function function) {
  if (auto field = dyn_cast<FieldType>(type))
    return function(field);
  return function(cast<TempType>(type));
}

unsigned GridType::getRank() const {
  return visit(*this, [](auto type) { return type.getRank(); });
}

Type GridType::getElementType() const {
  return visit(*this, [](auto type) { return type.getElementType(); });
}

std::optional<Box> GridType::getBounds() const {
  if (BoundsAttr bounds =
          visit(*this, [](auto type) { return type.getBoundsAttr(); }))
    return bounds.getBox();
  return std::nullopt;
}

MemRefType GridType::getMemRefType() const {
  std::optional<Box> bounds = getBounds();
  return MemRefType::get(bounds ? bounds->getShape()
                                : Point(getRank(), ShapedType::kDynamic),
                         getElementType());
}

/// Parses `[lb,ub]x` or `?x` for as long as there is one. Only the former adds
/// to `box`.
static ParseResult parseAxes(AsmParser &parser, unsigned &rank, Box &box) {
  for (;; ++rank) {
    SMLoc loc = parser.getCurrentLocation();
    APInt size;
    if (parser.parseOptionalInteger(size).has_value())
      return parser.emitError(loc, "expected an interval such as [0,72], or "
                                   "'?'; a size alone is the Open Earth "
                                   "Compiler's spelling");
    if (succeeded(parser.parseOptionalLSquare())) {
      if (parser.parseInteger(box.lower.emplace_back()) ||
          parser.parseComma() ||
          parser.parseInteger(box.upper.emplace_back()) ||
          parser.parseRSquare())
        return failure();
    } else if (parser.parseOptionalQuestion()) {
      return success();
    }
    if (parser.parseXInDimensionList())
      return failure();
  }
}

template <typename Grid>
static Type parseGrid(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  unsigned rank = 0;
  Box box;
  Type element;
  if (parser.parseLess() || parseAxes(parser, rank, box) ||
      parser.parseType(element) || parser.parseGreater())
    return {};

  auto emitError = [&] { return parser.emitError(loc); };
  if (failed(IndexAttr::verify(emitError, Point(rank))))
    return {};
  if (isa<GridType, ResultType>(element)) {
    emitError() << "expected an element type from another dialect, got "
                << element;
    return {};
  }
  if (box.getRank() == 0)
    return Grid::get(parser.getContext(), rank, BoundsAttr(), element);
  if (box.getRank() != rank) {
    emitError() << "expected intervals on all axes or on none, got "
                << box.getRank() << " of " << rank;
    return {};
  }
  if (failed(BoundsAttr::verify(emitError, box.lower, box.upper)))
    return {};
  return Grid::get(box, element);
}

static void printGrid(AsmPrinter &printer, GridType type) {
  std::optional<Box> bounds = type.getBounds();
  printer << '<'
          << (bounds ? bounds->str()
                     : llvm::join(SmallVector<StringRef>(type.getRank(), "?"),
                                  "x"))
          << 'x' << type.getElementType() << '>';
}

Type FieldType::parse(AsmParser &parser) {
  return parseGrid<FieldType>(parser);
}
void FieldType::print(AsmPrinter &printer) const { printGrid(printer, *this); }

Type TempType::parse(AsmParser &parser) { return parseGrid<TempType>(parser); }
void TempType::print(AsmPrinter &printer) const { printGrid(printer, *this); }
