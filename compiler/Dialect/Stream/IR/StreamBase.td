// The stream dialect with its attributes and types.

#ifndef HILT_STREAM_BASE_TD
#define HILT_STREAM_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Stream_Dialect : Dialect {
  let name = "stream";
  let cppNamespace = "::hilt::stream";
  let summary = "Processes that run at once, joined by FIFOs";
  let description = [{
    A `stream.graph` holds readers, stages and writers. Each is a process, and a
    `stream.fifo` joins two of them.

    Rationale:

    - A flow is a range of an array's addresses, in rising order. It has no
      shape, so reshapes and slices between two ops cost nothing, and whether
      two orders agree is a question about strides.
    - Flows are SSA values, so a graph has no directed cycle, and a fork is a
      flow with several FIFOs.
    - A stage is a loop nest with a scalar body, not a program of pushes and
      pops. What it takes and gives in a step then follows from its layouts, and
      depths that cannot deadlock follow from that in closed form.
    - All lengths are static, for the same reason.
    - The graph carries the machine that it is planned for, since every pass
      needs all of it.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

class Stream_Size<int default>
    : DefaultValuedParameter<"int64_t", !cast<string>(default)>;

def Stream_MachineAttr : AttrDef<Stream_Dialect, "Machine"> {
  let mnemonic = "machine";
  let summary = "What a graph has to run on";
  let description = [{
    `scratchpadBytes` are those of a tile that buffers may take. `fifoDepth` is
    that of the hardware's FIFOs, in words of `vectorWidth` elements.
  }];
  let parameters = (ins
      Stream_Size<1>:$columns, Stream_Size<1>:$rows,
      Stream_Size<65536>:$scratchpadBytes, Stream_Size<4>:$vectorWidth,
      Stream_Size<16>:$fifoDepth, Stream_Size<16>:$linkBytes,
      Stream_Size<64>:$globalBytes, Stream_Size<50>:$globalLatency,
      Stream_Size<128>:$burstBytes, Stream_Size<0>:$crossbars,
      Stream_Size<128>:$crossbarRows, Stream_Size<128>:$crossbarColumns);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def Stream_RecordAttr : AttrDef<Stream_Dialect, "Record"> {
  let mnemonic = "record";
  let summary = "What the harness is told of a FIFO";
  let description = [{
    The module's attribute `stream.fifos` lists them. The RTL knows the first by
    the tag 1, and so on. A `backed` FIFO lies in the scratchpad.
  }];
  let parameters = (ins StringRefParameter<>:$name, "int64_t":$depth,
                        "int64_t":$safeDepth, "bool":$backed);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Stream_FlowType : TypeDef<Stream_Dialect, "Flow"> {
  let mnemonic = "flow";
  let summary = "a sequence of elements";
  let parameters = (ins "int64_t":$length, "::mlir::Type":$element);
  let builders = [TypeBuilderWithInferredContext<
      (ins "int64_t":$length, "::mlir::Type":$element), [{
    return $_get(element.getContext(), length, element);
  }]>];
  let assemblyFormat = "`<` $length `,` $element `>`";
  let genVerifyDecl = 1;
}

#endif // HILT_STREAM_BASE_TD
