// The device dialect: work for the tiles of a mesh and for the units of a tile.
#pragma once

#include "compiler/Target/RegisterMap.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace hilt::device {

/// Units of one tile, as the mask that a fence takes.
class UnitSet {
public:
  UnitSet() = default;

  static UnitSet channel(unsigned number) {
    return UnitSet(1U << (regmap::FenceDma + number));
  }
  static UnitSet vector() { return UnitSet(1U << regmap::FenceVector); }
  static UnitSet crossbars() { return UnitSet(~0U << regmap::FenceCrossbar); }
  static UnitSet stores() { return UnitSet(1U << regmap::FenceCoreStores); }

  UnitSet operator|(UnitSet other) const { return UnitSet(mask | other.mask); }
  UnitSet without(UnitSet other) const { return UnitSet(mask & ~other.mask); }
  bool operator==(const UnitSet &) const = default;
  bool contains(UnitSet other) const { return (other.mask & ~mask) == 0; }
  uint32_t getMask() const { return mask; }

private:
  explicit UnitSet(uint32_t mask) : mask(mask) {}

  uint32_t mask = 0;
};

struct UnitsResource : mlir::SideEffects::Resource::Base<UnitsResource> {
  llvm::StringRef getName() final { return "device units"; }
};

/// Where the memref `type` is. All are false for any other type.
bool isGlobal(mlir::Type type);
bool isScratchpad(mlir::Type type);
bool isStream(mlir::Type type);

/// A row-major scratchpad buffer.
mlir::MemRefType getScratchpadType(llvm::ArrayRef<int64_t> shape,
                                   mlir::Type element);

/// Of a scalar type, or of the scalars in a memref. An i1 takes a byte, and an
/// index a word.
int64_t getElementBytes(mlir::Type type);

/// Whether the integer attribute names a channel, or an event open to programs.
bool isChannel(mlir::Attribute number);
bool isEvent(mlir::Attribute number);

} // namespace hilt::device

#include "compiler/Dialect/Device/IR/DeviceDialect.h.inc"
#include "compiler/Dialect/Device/IR/DeviceEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Device/IR/DeviceAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Device/IR/DeviceTypes.h.inc"

#define GET_OP_CLASSES
#include "compiler/Dialect/Device/IR/DeviceOps.h.inc"
