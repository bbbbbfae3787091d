// Packs the lanes' results into runs, and writes them in order.
//
// A result's place is reserved when its step is issued, so one that has to wait for a bank or for
// room in a stream never holds up the lanes. write_o depends on registers only.
module vector_writer
  import regmap_pkg::*;
  import tile_pkg::*;
  import vector_pkg::*;
#(
  parameter int unsigned MaxLanes  = 4,
  parameter int unsigned PortWords = 4
) (
  input  logic                       clk_i,
  input  logic                       rst_ni,

  input  element_e                   element_i,
  input  logic                       compares_i,
  input  logic [3:0]                 predicate_i,

  input  logic                       reserve_i,
  input  logic [31:0]                address_i,
  input  logic [5:0]                 lanes_i,
  output logic                       has_room_o,
  output logic                       written_o,  // nothing is reserved

  input  logic [MaxLanes-1:0]        results_valid_i,
  input  logic [63:0]                results_i[MaxLanes],
  output logic                       awaits_result_o,

  output access_t                    write_o,
  output logic [PortWords-1:0][63:0] write_data_o,
  input  logic                       write_grant_i
);
  typedef logic [PortWords-1:0][63:0] run_t;

  access_t place;
  run_t    run;
  logic    places_full, reserved, has_run, unused_runs_full;

  fifo #(
    .data_t(access_t),
    .Depth (MaxInFlight)
  ) u_places (
    .clk_i,
    .rst_ni,
    .push_i (reserve_i),
    .data_i ({1'b1, 10'(size_of(element_i)) * 10'(lanes_i), address_i}),
    .full_o (places_full),
    .pop_i  (write_grant_i),
    .valid_o(reserved),
    .head_o (place)
  );

  always_comb begin : pack
    logic [63:0] value;

    value = '0;
    run   = '0;
    if (results_valid_i[0]) begin
      for (int i = 0; i < MaxLanes; i++) begin
        if (results_valid_i[i]) begin
          value = compares_i ? 64'((results_i[i][3:0] & predicate_i) != '0) : results_i[i];
          case (element_i)
            Element64: run[i] = value;
            Element32: run[i/2][32*(i%2)+:32] = value[31:0];
            default:   run[i/8][8*(i%8)+:8] = store_byte(value[31:0], element_i);
          endcase
        end
      end
    end
  end

  fifo #(
    .data_t(run_t),
    .Depth (MaxInFlight)
  ) u_runs (
    .clk_i,
    .rst_ni,
    .push_i (results_valid_i[0]),
    .data_i (run),
    .full_o (unused_runs_full),
    .pop_i  (write_grant_i),
    .valid_o(has_run),
    .head_o (write_data_o)
  );

  assign write_o         = has_run ? place : '0;
  assign has_room_o      = !places_full;
  assign written_o       = !reserved;
  assign awaits_result_o = reserved && !has_run;

  LanesFinishTogether: assert property (@(posedge clk_i) disable iff (!rst_ni)
    (results_valid_i & (results_valid_i + 1'b1)) == '0)
    else $error("a lane gave its result in another cycle than the lanes below it");
endmodule
