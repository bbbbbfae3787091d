// A crossbar descriptor, the shape of a crossbar, and the commands that its array takes.
package crossbar_pkg;
  import regmap_pkg::*;

  localparam int unsigned ValueBits = 8;  // of a weight and of an input
  localparam int unsigned SumsPerBeat = CrossbarBeatBytes / 4;

  typedef logic [CrossbarBeatBytes-1:0][7:0] beat_t;

  typedef struct packed {
    crossbar_control_t control;
    logic [31:0]       count;
    logic [31:0]       destination_stride;
    logic [31:0]       destination;
    logic [31:0]       source_stride;
    logic [31:0]       source;
  } descriptor_t;

  typedef struct packed {
    logic [11:0] rows;
    logic [11:0] columns;
    logic [3:0]  cell_bits;  // 1, 2, 4 or 8
    logic [6:0]  adc_count;
    logic [4:0]  adc_bits;
  } shape_t;

  // The part of an array that holds weights.
  typedef struct packed {
    logic [11:0] rows;
    logic [11:0] columns;
    logic        is_signed;
  } matrix_t;

  typedef enum logic [2:0] {
    ArrayNone,
    ArrayProgram,  // a beat of weights goes into row `row`, from column `first`
    ArrayLatch,    // a beat of inputs is latched, from row `first`
    ArrayConvert,  // bit `row` of the inputs is applied, and the ADCs sample from column `first`
    ArrayFetch     // a beat of sums is fetched, from column `first`
  } command_kind_e;

  typedef struct packed {
    command_kind_e kind;
    logic          is_signed;
    logic [11:0]   row;
    logic [11:0]   first;
  } command_t;

endpackage
