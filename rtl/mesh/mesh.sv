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
  input  logic [FlitBits-1:0] link_flit_i   [Rows],
  output link_control_t       link_control_o[Rows],
  output logic [FlitBits-1:0] link_flit_o   [Rows],

  input  logic [1:0]          stall_i [NumTiles],
  output tile_status_t        status_o[NumTiles],
  input  logic [6:0]          probe_i,
  output logic [63:0]         probe_o [NumTiles]
);
  localparam int unsigned NumLinks = 2 * NumDirections;

  for (genvar t = 0; t < NumTiles; t++) begin : gen_tiles
    localparam int X = t % Cols, Y = t / Cols;

    logic [31:0]         straps[NumStraps];
    link_control_t       control_in[NumLinks], control_out[NumLinks];
    logic [FlitBits-1:0] flit_in[NumLinks], flit_out[NumLinks];

    for (genvar s = 0; s < NumStraps; s++) begin : gen_straps
      assign straps[s] = s == StrapTileX ? X : s == StrapTileY ? Y : straps_i[s];
    end

    for (genvar l = 0; l < NumLinks; l++) begin : gen_links
      localparam port_e Side = port_e'(l % NumDirections);
      localparam int FarX = X + int'(Side == East) - int'(Side == West);
      localparam int FarY = Y + int'(Side == South) - int'(Side == North);
      // Opposite sides differ in their lowest bit.
      localparam int FarLink = l ^ 1;

      if (FarX >= 0 && FarX < Cols && FarY >= 0 && FarY < Rows) begin : gen_inner
        assign control_in[l] = gen_tiles[FarY*Cols+FarX].control_out[FarLink];
        assign flit_in[l]    = gen_tiles[FarY*Cols+FarX].flit_out[FarLink];
      end else if (l == West) begin : gen_memory
        assign control_in[l]     = link_control_i[Y];
        assign flit_in[l]        = link_flit_i[Y];
        assign link_control_o[Y] = control_out[l];
        assign link_flit_o[Y]    = flit_out[l];
      end else begin : gen_open
        assign control_in[l] = '0;
        assign flit_in[l]    = '0;
      end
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
      .straps_i      (straps),
      .load_i,
      .load_address_i,
      .load_data_i,
      .link_control_i(control_in),
      .link_flit_i   (flit_in),
      .link_control_o(control_out),
      .link_flit_o   (flit_out),
      .stall_i       (stall_i[t]),
      .skipped_i     ('0),
      .status_o      (status_o[t]),
      .probe_i,
      .probe_o       (probe_o[t])
    );
  end
endmodule
