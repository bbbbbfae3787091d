// The options by which passes learn of the hardware.

#ifndef HILT_CONVERSION_OPTIONS_TD
#define HILT_CONVERSION_OPTIONS_TD

include "mlir/Pass/PassBase.td"

class SizeOption<string member, string flag, string default, string help>
    : Option<member, flag, "unsigned", default, help>;

def ColumnsOption : SizeOption<"columns", "columns", "1", "Columns of the mesh">;
def RowsOption : SizeOption<"rows", "rows", "1", "Rows of the mesh">;

class ScratchpadBytesOption<string default = "65536">
    : SizeOption<"scratchpadBytes", "scratchpad-bytes", default,
                 "Bytes of a scratchpad that buffers may take">;
class VectorWidthOption<string default = "4">
    : SizeOption<"vectorWidth", "vector-width", default,
                 "Elements that a vector unit is issued each cycle">;

def LinkBytesOption : SizeOption<"linkBytes", "link-bytes", "16",
                                 "Bytes that a link moves each cycle">;
def GlobalBytesOption : SizeOption<"globalBytes", "global-bytes", "64",
                                   "Bytes that global memory moves each cycle">;

class CrossbarsOption<string default>
    : SizeOption<"crossbars", "crossbars", default, "Crossbars of a tile">;
def CrossbarRowsOption : SizeOption<"crossbarRows", "crossbar-rows", "128",
                                    "Rows of a crossbar">;
def CrossbarColumnsOption : SizeOption<"crossbarColumns", "crossbar-columns",
                                       "128", "Columns of a crossbar">;
def AdcCountOption : SizeOption<"adcCount", "adc-count", "16",
                                "Columns that a crossbar converts each cycle">;

#endif // HILT_CONVERSION_OPTIONS_TD
