// What travels on a link. Every packet is a single flit: a header and up to a link width of data.
//
// The harness's model of global memory reads these layouts from a generated header, so the file
// keeps to the form that regmap_pkg.sv describes.
package flit_pkg;

  // Requests and replies share the wires of a link but no buffer, so neither blocks the other.
  localparam int unsigned NumChannels = 2;
  localparam int unsigned RequestChannel = 0;
  localparam int unsigned ReplyChannel = 1;

  // Flits that a receiver buffers for each virtual channel: the sender's initial credit. It
  // covers the credit's round trip, so a link sustains a flit a cycle.
  localparam int unsigned LinkBufferDepth = 4;

  // West is towards column 0 and global memory; north is towards row 0.
  localparam int unsigned NumDirections = 4;
  typedef enum logic [2:0] {
    West = 3'd0,
    East = 3'd1,
    North = 3'd2,
    South = 3'd3,
    Local = 3'd4
  } port_e;

  // Those from FlitReadData on are replies.
  typedef enum logic [2:0] {
    FlitWrite = 3'd0,  // data for `address` in a tile
    FlitSignal = 3'd1,  // adds `argument` to the arrival event
    FlitGlobalWrite = 3'd2,  // data for `address` in global memory
    FlitGlobalRead = 3'd3,  // asks for `bytes` at `address`, to be sent to `argument`
    FlitReadData = 3'd4,  // data for `address` in the tile that asked
    FlitAck = 3'd5,  // answers a write or a signal that is `last`
    FlitCredit = 3'd6  // grants `argument` bytes of a stream to the DMA channel `tag`
  } flit_kind_e;

  localparam int unsigned CoreTag = 8;  // lower tags are DMA channels

  typedef struct packed {
    logic [9:0] bytes;
    logic [4:0] done_event;  // counted at the source by the answer to a `last` flit
    logic [4:0] arrival_event;
    logic last;  // wants an answer, or on a reply is that answer
    logic [3:0] tag;  // the unit at the source that waits for the answer
    flit_kind_e kind;
    logic [5:0] source_y;
    logic [5:0] source_x;
    logic [5:0] y_last;  // the destinations; a global flit leaves by its source's row
    logic [5:0] y_first;
    logic [5:0] x_last;
    logic [5:0] x_first;
  } flit_route_t;

  typedef struct packed {
    logic [31:0] argument;
    logic [31:0] address;
  } flit_operands_t;

  // Beside the flit wires of a link, with a bit for each virtual channel. `credit` returns buffer
  // space for the opposite direction.
  typedef struct packed {
    logic [3:0] reserved;
    logic [1:0] credit;
    logic [1:0] valid;
  } link_control_t;

endpackage
