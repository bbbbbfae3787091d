#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stream/IR/Stream.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

#include "compiler/Dialect/Stream/IR/StreamDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Stream/IR/StreamAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Stream/IR/StreamTypes.cpp.inc"

namespace hilt::stream {

void StreamDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "compiler/Dialect/Stream/IR/StreamAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "compiler/Dialect/Stream/IR/StreamTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "compiler/Dialect/Stream/IR/StreamOps.cpp.inc"
      >();
}

LogicalResult MachineAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                  int64_t columns, int64_t rows,
                                  int64_t scratchpadBytes, int64_t vectorWidth,
                                  int64_t fifoDepth, int64_t linkBytes,
                                  int64_t globalBytes, int64_t globalLatency,
                                  int64_t burstBytes, int64_t crossbars,
                                  int64_t crossbarRows,
                                  int64_t crossbarColumns) {
  if (std::min({columns, rows, scratchpadBytes, vectorWidth, fifoDepth,
                linkBytes, globalBytes, globalLatency, burstBytes,
                crossbars + 1, crossbarRows, crossbarColumns}) < 1)
    return emitError() << "the sizes of the hardware must be positive";
  return success();
}

LogicalResult FlowType::verify(function_ref<InFlightDiagnostic()> emitError,
                               int64_t length, Type element) {
  if (length < 1 || !element.isSignlessIntOrIndexOrFloat())
    return emitError() << "a flow has at least one element, and is of numbers";
  return success();
}

bool isStaticLayout(Attribute attribute) {
  auto layout = dyn_cast<StridedLayoutAttr>(attribute);
  return layout && layout.hasStaticLayout();
}

Walk getWalk(StridedLayoutAttr layout) {
  return {layout.getOffset(), llvm::to_vector(layout.getStrides())};
}

StridedLayoutAttr getLayout(MLIRContext *context, const Walk &walk) {
  return StridedLayoutAttr::get(context, walk.offset, walk.strides);
}

Type getElementType(Value value) {
  auto flow = dyn_cast<FlowType>(value.getType());
  return flow ? flow.getElement() : getElementTypeOrSelf(value);
}

int64_t getElementBytes(Value value) {
  return device::getElementBytes(getElementType(value));
}

constexpr llvm::StringLiteral RecordsAttrName = "stream.fifos";

SmallVector<RecordAttr> getRecords(ModuleOp module) {
  auto records = module->getAttrOfType<ArrayAttr>(RecordsAttrName);
  if (!records || !llvm::all_of(records, llvm::IsaPred<RecordAttr>))
    return {};
  return llvm::to_vector(records.getAsRange<RecordAttr>());
}

void setRecords(ModuleOp module, ArrayRef<Attribute> records) {
  module->setAttr(RecordsAttrName,
                  ArrayAttr::get(module.getContext(), records));
}

} // namespace hilt::stream
