// Runs the descriptors of one crossbar.
//
//   programming, for each row:     Read
//   multiplying, for each vector:  Read -> Convert -> Fetch -> Write
//
// Read and Write move a beat for each grant. Convert takes 8 * ceil(columns / adc_count) cycles,
// after one in which the last beat is latched. Requests to memory depend on registers only.
module crossbar_sequencer
  import crossbar_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic [6:0]  adc_count_i,

  input  logic        valid_i,
  input  descriptor_t descriptor_i,
  output logic        done_o,
  input  logic        done_taken_i,

  output access_t     read_o,
  input  logic        read_grant_i,
  output access_t     write_o,
  input  logic        write_grant_i,

  output matrix_t     matrix_o,
  output command_t    command_o,

  output logic [23:0] macs_o,  // finished in this cycle
  output logic        active_o
);
  typedef enum logic [2:0] {
    Idle,
    Read,
    Settle,
    Convert,
    Fetch,
    Write,
    Done
  } state_e;

  state_e      state_q;
  command_t    arriving_q;  // what to do with the beat that was read in the last cycle
  logic [31:0] source_q, destination_q, index_q;
  logic [11:0] first_q;
  logic [2:0]  bit_q;
  logic [11:0] extent, beat;  // of the present state's pass over a row or vector
  logic        programming, is_signed, ends_pass;

  assign programming = descriptor_i.control.programming;
  assign is_signed   = descriptor_i.control.is_signed;

  function automatic access_t access_at(logic [31:0] base, logic [31:0] size);
    return '{
      valid: 1'b1,
      bytes: 10'(size * common_pkg::minimum(32'(beat), 32'(extent) - 32'(first_q))),
      address: is_stream(base) ? base : base + size * 32'(first_q)
    };
  endfunction

  function automatic logic [31:0] advance(logic [31:0] address, logic [31:0] stride);
    return is_stream(address) ? address : address + stride;
  endfunction

  always_comb begin
    extent    = matrix_o.columns;
    beat      = 12'(SumsPerBeat);
    read_o    = '0;
    write_o   = '0;
    macs_o    = '0;
    if (state_q == Read) begin
      if (!programming) extent = matrix_o.rows;
      beat   = 12'(CrossbarBeatBytes);
      read_o = access_at(source_q, 1);
    end else if (state_q == Convert) begin
      beat = 12'(adc_count_i);
    end else if (state_q == Fetch) begin
      macs_o = 24'(matrix_o.rows) * 24'(matrix_o.columns);
    end else if (state_q == Write) begin
      write_o = access_at(destination_q, 4);
    end
  end

  assign ends_pass = first_q + beat >= extent;

  always_comb begin
    command_o = arriving_q;
    if (state_q == Convert) command_o = '{ArrayConvert, is_signed, 12'(bit_q), first_q};
    else if (state_q == Fetch) command_o = '{kind: ArrayFetch, default: '0};
    else if (write_grant_i) command_o = '{kind: ArrayFetch, first: first_q + beat, default: '0};
  end

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      arriving_q <= '0;
      if (read_grant_i || write_grant_i || state_q == Convert) begin
        first_q <= ends_pass ? '0 : first_q + beat;
      end

      case (state_q)
        Idle: begin
          source_q      <= descriptor_i.source;
          destination_q <= descriptor_i.destination;
          {index_q, first_q, bit_q} <= '0;
          if (programming) begin
            matrix_o <= '{12'(descriptor_i.count), descriptor_i.control.columns, is_signed};
          end
          state_q <= descriptor_i.count == 0 ? Done : Read;
        end
        Read: if (read_grant_i) begin
          arriving_q <= '{
            programming ? ArrayProgram : ArrayLatch, is_signed, 12'(index_q), first_q
          };
          if (ends_pass) begin
            source_q <= advance(source_q, descriptor_i.source_stride);
            index_q  <= index_q + 1;
            if (!programming) state_q <= Settle;
            else if (index_q + 1 == descriptor_i.count) state_q <= Done;
          end
        end
        Settle: state_q <= Convert;
        Convert: if (ends_pass) begin
          bit_q <= bit_q + 1'b1;
          if (bit_q == 3'(ValueBits - 1)) state_q <= Fetch;
        end
        Fetch: state_q <= Write;
        Write: if (write_grant_i && ends_pass) begin
          destination_q <= advance(destination_q, descriptor_i.destination_stride);
          state_q       <= index_q == descriptor_i.count ? Done : Read;
        end
        default: if (done_taken_i) state_q <= Idle;
      endcase
    end
    if (!rst_ni) begin
      state_q    <= Idle;
      arriving_q <= '0;
    end
  end

  assign done_o   = state_q == Done;
  assign active_o = valid_i && (!(state_q inside {Read, Write}) || arriving_q.kind != ArrayNone);
endmodule
