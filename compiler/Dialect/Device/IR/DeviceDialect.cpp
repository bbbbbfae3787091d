#include "compiler/Dialect/Device/IR/Device.h"

#include "compiler/runtime/Launch.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hilt::device;

#include "compiler/Dialect/Device/IR/DeviceDialect.cpp.inc"
#include "compiler/Dialect/Device/IR/DeviceEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Device/IR/DeviceAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Device/IR/DeviceTypes.cpp.inc"

namespace hilt::device {

void DeviceDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "compiler/Dialect/Device/IR/DeviceAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "compiler/Dialect/Device/IR/DeviceTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "compiler/Dialect/Device/IR/DeviceOps.cpp.inc"
      >();
}

LogicalResult StreamAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 unsigned number) {
  if (number >= regmap::NumStreams)
    return emitError() << "expected a stream below " << regmap::NumStreams
                       << ", got " << number;
  return success();
}

bool isGlobal(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && !memref.getMemorySpace();
}

bool isScratchpad(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && isa_and_present<ScratchpadAttr>(memref.getMemorySpace());
}

bool isStream(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && isa_and_present<StreamAttr>(memref.getMemorySpace());
}

MemRefType getScratchpadType(ArrayRef<int64_t> shape, Type element) {
  return MemRefType::get(shape, element, MemRefLayoutAttrInterface(),
                         ScratchpadAttr::get(element.getContext()));
}

int64_t getElementBytes(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (element.isIndex())
    return sizeof(uint32_t);
  return static_cast<int64_t>(
      llvm::PowerOf2Ceil(llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)));
}

bool isChannel(Attribute number) {
  return cast<IntegerAttr>(number).getValue().ult(regmap::NumDmaChannels);
}

bool isEvent(Attribute number) {
  APInt event = cast<IntegerAttr>(number).getValue();
  return !event.isZero() && event.ult(runtime::WakeEvent);
}

} // namespace hilt::device
