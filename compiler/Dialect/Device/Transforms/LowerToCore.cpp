#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

#include <bit>

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_LOWERTOCOREPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// As compiler/runtime/Launch.h declares them.
constexpr StringLiteral MeshSymbol = "hilt_mesh";
constexpr StringLiteral LaunchSymbol = "hilt_launch";
constexpr StringLiteral BarrierSymbol = "hilt_barrier";

constexpr StringLiteral BuffersSymbol = "hilt_buffers";
constexpr StringLiteral MailboxSymbol = "hilt_mailbox";
constexpr unsigned WordBytes = 8;

LowerToLLVMOptions getCoreOptions(MLIRContext *context) {
  LowerToLLVMOptions options(context);
  options.overrideIndexBitwidth(32);
  return options;
}

/// Every memory is in the core's one address space.
void dropMemorySpaces(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](MemRefType type) -> Type {
    return isScratchpad(type) ? MemRefType::Builder(type).setMemorySpace({})
                              : type;
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

class CoreLowering {
public:
  explicit CoreLowering(ModuleOp module)
      : module(module), symbols(module),
        builder(module.getLoc(), module.getContext()),
        converter(module.getContext(), getCoreOptions(module.getContext())),
        pointer(LLVM::LLVMPointerType::get(module.getContext())) {}

  void run(regmap::TileRange mesh) {
    SmallVector<Operation *> ops;
    module.walk([&](Operation *op) {
      if (isa<ConfigureOp, CommandOp, BufferOp, BarrierOp, LaunchFuncOp>(op))
        ops.push_back(op);
    });
    for (Operation *op : ops) {
      builder.setLoc(op->getLoc());
      builder.setInsertionPoint(op);
      TypeSwitch<Operation *>(op)
          .Case<ConfigureOp, CommandOp, BufferOp, BarrierOp, LaunchFuncOp>(
              [&](auto concrete) { lower(concrete); });
      op->erase();
    }

    builder.setLoc(module.getLoc());
    builder.setInsertionPointToStart(module.getBody());
    defineGlobal(MeshSymbol, builder.getI32Type(), ".rodata.hilt_mesh",
                 builder.getI32IntegerAttr(std::bit_cast<int32_t>(mesh)));
    for (auto [name, bytes] : reservations)
      defineGlobal(name, LLVM::LLVMArrayType::get(builder.getI8Type(), bytes),
                   ".spm");
  }

private:
  void defineGlobal(StringRef name, Type type, StringRef section,
                    Attribute value = {}) {
    auto global =
        LLVM::GlobalOp::create(builder, type, /*isConstant=*/value != nullptr,
                               LLVM::Linkage::External, name, value, WordBytes);
    global.setSection(section);
    if (value)
      return;
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&global.getInitializerRegion());
    LLVM::ReturnOp::create(builder,
                           LLVM::UndefOp::create(builder, type).getResult());
  }

  /// The address of a scratchpad global, which grows to at least `bytes`.
  Value reserve(StringRef name, int64_t bytes) {
    reservations[name] = std::max(reservations[name], bytes);
    return LLVM::AddressOfOp::create(builder, pointer, name);
  }

  Value getI32(int64_t value) {
    return arith::ConstantIntOp::create(builder, value, 32);
  }

  Value castTo(Type type, Value value) {
    if (value.getType() == type)
      return value;
    return UnrealizedConversionCastOp::create(builder, type, value)
        .getResult(0);
  }

  void callRuntime(StringRef name, ValueRange arguments) {
    auto callee = symbols.lookup<func::FuncOp>(name);
    if (!callee) {
      callee = func::FuncOp::create(
          module.getLoc(), name,
          builder.getFunctionType(arguments.getTypes(), {}));
      callee.setPrivate();
      symbols.insert(callee);
    }
    func::CallOp::create(builder, callee, arguments);
  }

  void store(uint32_t offset, Value value) {
    Value address = LLVM::IntToPtrOp::create(
        builder, pointer, getI32(regmap::RegisterBase + offset));
    LLVM::StoreOp::create(builder, value, address, /*alignment=*/4,
                          /*isVolatile=*/true);
  }

  void lower(ConfigureOp op) { store(op.getAddress(), op.getValue()); }

  /// Emits no code, but LLVM must assume that it reads and writes any memory.
  /// An atomic fence would not do: stores are eliminated across one.
  void exposeMemory() {
    LLVM::InlineAsmOp::create(builder, Type(), ValueRange(), /*asm_string=*/"",
                              "~{memory}", /*has_side_effects=*/true,
                              /*is_align_stack=*/false,
                              LLVM::TailCallKind::None, LLVM::AsmDialectAttr(),
                              ArrayAttr());
  }

  /// The core's own loads and stores stay on their side of a command.
  void lower(CommandOp op) {
    exposeMemory();
    store(op.getAddress(), op.getValue());
    exposeMemory();
  }

  void lower(BarrierOp) { callRuntime(BarrierSymbol, {}); }

  void lower(BufferOp op) {
    auto type = cast<MemRefType>(op->getResult(0).getType());
    auto offset = static_cast<int32_t>(op.getOffset());
    Value start = reserve(BuffersSymbol, offset + type.getNumElements() *
                                                      getElementBytes(type));
    Value address = LLVM::GEPOp::create(builder, pointer, builder.getI8Type(),
                                        start, ArrayRef<LLVM::GEPArg>{offset});
    Value descriptor = MemRefDescriptor::fromStaticShape(
        builder, op.getLoc(), converter, type, address);
    op->getResult(0).replaceAllUsesWith(castTo(type, descriptor));
  }

  /// Returns where each value lies in the mailbox, and adds up `bytes`.
  SmallVector<Value> layOutMailbox(TypeRange types, int64_t &bytes) {
    bytes = 0;
    return llvm::map_to_vector(types, [&](Type type) -> Value {
      auto offset = static_cast<int32_t>(bytes);
      // The default layout's pointers are wider than the core's, which is safe.
      bytes += llvm::alignTo(
          DataLayout().getTypeSize(converter.convertType(type)), WordBytes);
      return LLVM::GEPOp::create(builder, pointer, builder.getI8Type(),
                                 reserve(MailboxSymbol, bytes),
                                 ArrayRef<LLVM::GEPArg>{offset});
    });
  }

  /// Makes the callee read its arguments from the mailbox.
  void receiveArguments(func::FuncOp callee, TypeRange types) {
    constexpr unsigned NumCoordinates = 2;
    if (callee.getNumArguments() == NumCoordinates)
      return;
    OpBuilder::InsertionGuard guard(builder);
    Block &entry = callee.front();
    builder.setInsertionPointToStart(&entry);
    int64_t bytes = 0;
    for (auto [argument, place] :
         llvm::zip_equal(entry.getArguments().drop_front(NumCoordinates),
                         layOutMailbox(types, bytes))) {
      Type type = argument.getType();
      argument.replaceAllUsesWith(castTo(
          type,
          LLVM::LoadOp::create(builder, converter.convertType(type), place)));
    }
    entry.eraseArguments(NumCoordinates, types.size());
    callee.setType(builder.getFunctionType(entry.getArgumentTypes(), {}));
  }

  void lower(LaunchFuncOp op) {
    auto callee = symbols.lookup<func::FuncOp>(op.getCallee());
    TypeRange types = op.getArguments().getTypes();
    receiveArguments(callee, types);

    int64_t bytes = 0;
    for (auto [argument, place] :
         llvm::zip_equal(op.getArguments(), layOutMailbox(types, bytes)))
      LLVM::StoreOp::create(
          builder, castTo(converter.convertType(argument.getType()), argument),
          place);
    Value body = func::ConstantOp::create(builder, callee.getFunctionType(),
                                          op.getCalleeAttr());
    callRuntime(LaunchSymbol,
                {body, reserve(MailboxSymbol, WordBytes), getI32(bytes),
                 getI32(op.getColumns()), getI32(op.getRows())});
  }

  ModuleOp module;
  SymbolTable symbols;
  ImplicitLocOpBuilder builder;
  LLVMTypeConverter converter;
  Type pointer;
  llvm::MapVector<StringRef, int64_t> reservations;
};

/// The callee is changed to read its arguments from the mailbox.
WalkResult checkCallee(LaunchFuncOp op, const SymbolTable &symbols) {
  auto callee = symbols.lookup<func::FuncOp>(op.getCallee());
  if (callee && (!callee.isExternal() || op.getArguments().empty()))
    return success();
  return op.emitOpError("needs a func.func with a body to pass arguments to");
}

struct LowerToCorePass final : impl::LowerToCorePassBase<LowerToCorePass> {
  using Base::Base;

  void runOnOperation() override {
    const SymbolTable symbols(getOperation());
    auto check = [&](LaunchFuncOp op) { return checkCallee(op, symbols); };
    if (getOperation().walk(check).wasInterrupted())
      return signalPassFailure();
    dropMemorySpaces(getOperation());
    CoreLowering(getOperation()).run({.xLast = columns - 1, .yLast = rows - 1});
  }
};

} // namespace
} // namespace hilt::device
