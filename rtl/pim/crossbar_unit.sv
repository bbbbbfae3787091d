// The crossbars of a PIM core. Each has a queue of its own, and they work at once, taking turns at
// one read port and one write port. Requests to memory depend on registers only.
module crossbar_unit
  import crossbar_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;
#(
  parameter int unsigned MaxCrossbars = 4,
  parameter int unsigned MaxRows      = 128,
  parameter int unsigned MaxCols      = 128,
  parameter int unsigned MaxAdcs      = 16
) (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic [4:0]  crossbars_i,
  input  shape_t      shape_i,

  input  reg_write_t  reg_i,
  output reg_answer_e reg_answer_o,

  output access_t     read_o,
  input  logic        read_grant_i,
  input  beat_t       read_data_i,

  output access_t     write_o,
  output beat_t       write_data_o,
  input  logic        write_grant_i,

  output event_t      done_o,
  output logic [15:0] busy_o,
  output logic        programming_o,
  output logic [27:0] macs_o,     // finished in this cycle
  output logic [9:0]  weights_o,  // read for programming in this cycle
  output logic        active_o
);
  // The registers before RegCrossbarStart are the descriptor's words, in order.
  localparam int unsigned NumWords = (32'(RegCrossbarStart) - 32'(RegCrossbarSource)) / 4;

  typedef logic [(MaxCrossbars > 1 ? $clog2(MaxCrossbars) : 1)-1:0] index_t;
  typedef logic [MaxCrossbars-1:0] crossbars_t;

  logic clk;

  clock_gate u_gate (
    .clk_i,
    .rst_ni,
    .enable_i(active_o || read_grant_i || write_grant_i || reg_answer_o == RegAccepted),
    .clk_o   (clk)
  );

  logic [NumWords-1:0][31:0] words_q;
  descriptor_t               staged;
  crossbars_t                pushes, full, programmed_q;
  logic                      writes_word;

  assign staged      = {reg_i.data, words_q};
  assign writes_word = reg_i.valid && reg_i.offset inside {[RegCrossbarSource : RegCrossbarCount]};

  function automatic logic is_legal();
    if (staged.control.reserved != '0 || 5'(staged.control.crossbar) >= crossbars_i) return 1'b0;
    if (!staged.control.programming) return programmed_q[index_t'(staged.control.crossbar)];
    return staged.count != 0 && staged.count <= 32'(shape_i.rows) &&
        staged.control.columns != 0 && staged.control.columns <= shape_i.columns;
  endfunction

  always_comb begin
    reg_answer_o = writes_word ? RegAccepted : RegIgnored;
    pushes       = '0;
    if (reg_i.valid && reg_i.offset == RegCrossbarStart) begin
      reg_answer_o = start_answer(is_legal(), full[index_t'(staged.control.crossbar)]);
      pushes[index_t'(staged.control.crossbar)] = reg_answer_o == RegAccepted;
    end
  end

  always_ff @(posedge clk) begin
    if (writes_word) words_q[reg_i.offset[4:2]] <= reg_i.data;
    programmed_q <= rst_ni ? programmed_q | pushes : '0;
  end

  descriptor_t descriptors[MaxCrossbars];
  access_t     reads[MaxCrossbars], writes[MaxCrossbars];
  beat_t       sums[MaxCrossbars];
  logic [23:0] macs[MaxCrossbars];
  crossbars_t  busy, programming, reading, writing, done, active;
  index_t      reader, reader_q, writer, writer_q, finisher;

  for (genvar x = 0; x < MaxCrossbars; x++) begin : gen_crossbars
    matrix_t  matrix;
    command_t command;
    logic     finishes;

    assign finishes       = done[x] && finisher == x;
    assign programming[x] = busy[x] && descriptors[x].control.programming;
    assign reading[x]     = reads[x].valid;
    assign writing[x]     = writes[x].valid;

    fifo #(
      .data_t(descriptor_t),
      .Depth (QueueDepth + 1)
    ) u_queue (
      .clk_i  (clk),
      .rst_ni,
      .push_i (pushes[x]),
      .data_i (staged),
      .full_o (full[x]),
      .pop_i  (finishes),
      .valid_o(busy[x]),
      .head_o (descriptors[x])
    );

    crossbar_sequencer u_sequencer (
      .clk_i        (clk),
      .rst_ni,
      .adc_count_i  (shape_i.adc_count),
      .valid_i      (busy[x]),
      .descriptor_i (descriptors[x]),
      .done_o       (done[x]),
      .done_taken_i (finishes),
      .read_o       (reads[x]),
      .read_grant_i (read_grant_i && reader == x),
      .write_o      (writes[x]),
      .write_grant_i(write_grant_i && writer == x),
      .matrix_o     (matrix),
      .command_o    (command),
      .macs_o       (macs[x]),
      .active_o     (active[x])
    );

    crossbar_array #(
      .MaxRows(MaxRows),
      .MaxCols(MaxCols),
      .MaxAdcs(MaxAdcs)
    ) u_array (
      .clk_i    (clk),
      .shape_i,
      .matrix_i (matrix),
      .command_i(command),
      .data_i   (read_data_i),
      .sums_o   (sums[x])
    );
  end

  always_comb begin
    {reader, writer, finisher} = '0;
    read_o  = '0;
    write_o = '0;
    done_o  = '0;
    macs_o  = '0;
    if (reading != '0) begin
      reader = index_t'(common_pkg::round_robin(16'(reading), 4'(reader_q)));
      read_o = reads[reader];
    end
    if (writing != '0) begin
      writer  = index_t'(common_pkg::round_robin(16'(writing), 4'(writer_q)));
      write_o = writes[writer];
    end
    if (done != '0) begin
      finisher = index_t'(common_pkg::lowest_set(16'(done)));
      done_o   = '{descriptors[finisher].control.done_event, 32'd1};
    end
    if (busy != '0) for (int x = 0; x < MaxCrossbars; x++) macs_o += 28'(macs[x]);
  end

  // The turn passes whether or not it was granted, so that a crossbar that waits for a stream
  // holds up no other.
  always_ff @(posedge clk) begin
    if (reading != '0) reader_q <= reader;
    if (writing != '0) writer_q <= writer;
    if (!rst_ni) {reader_q, writer_q} <= '0;
  end

  assign write_data_o  = sums[writer];
  assign busy_o        = 16'(busy);
  assign programming_o = programming != '0;
  assign weights_o     = read_grant_i && programming[reader] ? read_o.bytes : '0;
  assign active_o      = active != '0 || (reading & ~(crossbars_t'(1) << reader_q)) != '0 ||
                         (writing & ~(crossbars_t'(1) << writer_q)) != '0;
endmodule
