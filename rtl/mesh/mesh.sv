// The flat mesh: Cols by Rows tiles, numbered along the rows.
//
// Its links are the west links of column 0, which lead to global memory. Every tile gets the same
// straps, but for its position, and the same program.
module mesh
  import flit_pkg::*;
  import status_pkg::*;
#(
  parameter  int unsigned Cols              = 2,
  parameter  int unsigned Rows              = 2,
  parameter  int unsigned HasNeighbourLinks = 0,
  parameter  int unsigned HasCrossbars      = 0,
  parameter  int unsigned MaxLanes          = 4,
  parameter  int unsigned MaxSpmKib         = 256,
  parameter  int unsigned MaxImemKib        = 128,
  parameter  int unsigned MaxFifoDepth      = 16,
  parameter  int unsigned MaxLinkBytes      = 16,
  parameter  int unsigned MaxCrossbars      = 4,
  parameter  int unsigned MaxCrossbarRows   = 128,
  parameter  int unsigned MaxCrossbarCols   = 128,
  parameter  int unsigned MaxAdcCount       = 16,
  localparam int unsigned NumTiles          = Cols * Rows,
  localparam int unsigned FlitBits          = tile_pkg::HeaderBits + 8 * MaxLinkBytes
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic [31:0]         straps_i[NumStraps],

  input  logic                load_i,
  input  logic [31:0]         load_address_i,
  input  logic [63:0]         load_data_i,

  input  link_control_t       link_control_i[Rows],
  input  logic [FlitBits-1:0] link_flit_i[Rows],
  output link_control_t       link_control_o[Rows],
  output logic [FlitBits-1:0] link_flit_o[Rows],

  input  logic [1:0]          stall_i[NumTiles],
  input  logic [63:0]         skipped_i,
  output tile_status_t        status_o[NumTiles],
  input  logic [6:0]          probe_i,
  output logic [63:0]         probe_o[NumTiles]
);
  typedef link_control_t [NumDirections-1:0] controls_t;
  typedef logic [NumDirections-1:0][FlitBits-1:0] flits_t;

  for (genvar t = 0; t < NumTiles; t++) begin : gen_tiles
    localparam int X = t % Cols, Y = t / Cols;

    logic [31:0] straps[NumStraps];
    controls_t   link_control_in, link_control_out, neighbour_control_in, neighbour_control_out;
    flits_t      link_flit_in, link_flit_out, neighbour_flit_in, neighbour_flit_out;

    for (genvar s = 0; s < NumStraps; s++) begin : gen_straps
      assign straps[s] = s == StrapTileX ? X : s == StrapTileY ? Y : straps_i[s];
    end

    for (genvar d = 0; d < NumDirections; d++) begin : gen_sides
      localparam int FarX = X + int'(d == East) - int'(d == West);
      localparam int FarY = Y + int'(d == South) - int'(d == North);
      localparam int Far = FarY * Cols + FarX;
      localparam int Opposite = d ^ 1;

      if (FarX >= 0 && FarX < Cols && FarY >= 0 && FarY < Rows) begin : gen_inner
        assign link_control_in[d]      = gen_tiles[Far].link_control_out[Opposite];
        assign link_flit_in[d]         = gen_tiles[Far].link_flit_out[Opposite];
        assign neighbour_control_in[d] = gen_tiles[Far].neighbour_control_out[Opposite];
        assign neighbour_flit_in[d]    = gen_tiles[Far].neighbour_flit_out[Opposite];
      end else begin : gen_edge
        assign link_control_in[d]      = d == West ? link_control_i[Y] : '0;
        assign link_flit_in[d]         = d == West ? link_flit_i[Y] : '0;
        assign neighbour_control_in[d] = '0;
        assign neighbour_flit_in[d]    = '0;
      end
    end

    if (X == 0) begin : gen_memory_link
      assign link_control_o[Y] = link_control_out[2'(West)];
      assign link_flit_o[Y]    = link_flit_out[2'(West)];
    end

    tile #(
      .HasNeighbourLinks(HasNeighbourLinks),
      .HasCrossbars     (HasCrossbars),
      .MaxLanes         (MaxLanes),
      .MaxSpmKib        (MaxSpmKib),
      .MaxImemKib       (MaxImemKib),
      .MaxFifoDepth     (MaxFifoDepth),
      .MaxLinkBytes     (MaxLinkBytes),
      .MaxCrossbars     (MaxCrossbars),
      .MaxCrossbarRows  (MaxCrossbarRows),
      .MaxCrossbarCols  (MaxCrossbarCols),
      .MaxAdcCount      (MaxAdcCount)
    ) u_tile (
      .clk_i,
      .rst_ni,
      .straps_i           (straps),
      .load_i,
      .load_address_i,
      .load_data_i,
      .link_control_i     (link_control_in),
      .link_flit_i        (link_flit_in),
      .link_control_o     (link_control_out),
      .link_flit_o        (link_flit_out),
      .neighbour_control_i(neighbour_control_in),
      .neighbour_flit_i   (neighbour_flit_in),
      .neighbour_control_o(neighbour_control_out),
      .neighbour_flit_o   (neighbour_flit_out),
      .stall_i            (stall_i[t]),
      .skipped_i,
      .status_o           (status_o[t]),
      .probe_i,
      .probe_o            (probe_o[t])
    );
  end
endmodule
