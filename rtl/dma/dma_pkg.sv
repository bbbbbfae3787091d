// A DMA descriptor, and the flits that it turns into.
package dma_pkg;
  import flit_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;

  // A read of global memory asks for this many link widths at most.
  localparam int unsigned ReadFlits = 8;
  // A channel that expects this many answers sends nothing more until one has come.
  localparam int unsigned MaxOutstanding = 32;

  typedef struct packed {
    dma_control_t control;
    tile_range_t  peers;  // this tile, unless the descriptor is remote
    logic [31:0]  bytes;
    logic [31:0]  destination;
    logic [31:0]  source;
  } descriptor_t;

  // An empty run travels as a signal, so that it is still acknowledged.
  function automatic flit_kind_e kind_of(descriptor_t descriptor);
    tile_range_t unused_peers = descriptor.peers;
    if (descriptor.control.signal || descriptor.bytes == 0) return FlitSignal;
    if (is_global(descriptor.source)) return FlitGlobalRead;
    return is_global(descriptor.destination) ? FlitGlobalWrite : FlitWrite;
  endfunction

  function automatic logic [15:0] count_tiles(tile_range_t range);
    return (16'(range.x_last) - 16'(range.x_first) + 16'd1) *
           (16'(range.y_last) - 16'(range.y_first) + 16'd1);
  endfunction

  // Local addresses are checked where they are accessed.
  function automatic logic is_legal(descriptor_t descriptor, position_t last_tile,
                                    logic [31:0] global_bytes);
    tile_range_t peers = descriptor.peers;
    if (descriptor.control.reserved != '0) return 1'b0;
    if (peers.x_first > peers.x_last || peers.x_last > 8'(last_tile.x)) return 1'b0;
    if (peers.y_first > peers.y_last || peers.y_last > 8'(last_tile.y)) return 1'b0;
    case (kind_of(descriptor))
      FlitGlobalRead:
        return !descriptor.control.remote && !is_global(descriptor.destination) &&
            common_pkg::in_range(descriptor.source, descriptor.bytes, GlobalBase, global_bytes);
      FlitGlobalWrite:
        return !descriptor.control.remote && common_pkg::in_range(
            descriptor.destination, descriptor.bytes, GlobalBase, global_bytes);
      FlitWrite: return !is_stream(descriptor.destination) || count_tiles(peers) == 1;
      default: return 1'b1;
    endcase
  endfunction

  function automatic logic [31:0] advance(logic [31:0] address, logic [31:0] bytes);
    return is_stream(address) ? address : address + bytes;
  endfunction

  // The flit for the `bytes` of a descriptor that follow the first `sent`. Every read is answered,
  // to limit how many are under way; a write only at the end of its run.
  function automatic header_t header_of(descriptor_t descriptor, logic [31:0] sent,
                                        logic [9:0] bytes, position_t here);
    flit_kind_e kind = kind_of(descriptor);
    logic ends = kind == FlitSignal || sent + 32'(bytes) == descriptor.bytes;
    logic [31:0] destination = advance(descriptor.destination, sent);
    header_t header;
    header.route = '{
      kind: kind,
      bytes: bytes,
      tag: 4'(descriptor.control.channel),
      last: ends || kind == FlitGlobalRead,
      done_event: ends ? descriptor.control.done_event : '0,
      arrival_event: descriptor.control.arrival_event,
      source_x: here.x,
      source_y: here.y,
      x_first: 6'(descriptor.peers.x_first),
      x_last: 6'(descriptor.peers.x_last),
      y_first: 6'(descriptor.peers.y_first),
      y_last: 6'(descriptor.peers.y_last)
    };
    header.operands = kind == FlitGlobalRead ?
        '{address: descriptor.source + sent, argument: destination} :
        '{address: destination, argument: descriptor.bytes};
    return header;
  endfunction

  function automatic status_pkg::channel_status_t status_of(descriptor_t descriptor);
    logic moves = kind_of(descriptor) != FlitSignal;
    return '{
      queued: 1'b1,
      from_stream: moves && is_stream(descriptor.source),
      source_stream: stream_of(descriptor.source),
      to_stream: moves && is_stream(descriptor.destination),
      destination_stream: stream_of(descriptor.destination),
      done_event: descriptor.control.done_event,
      arrival_event: descriptor.control.arrival_event,
      x_first: 6'(descriptor.peers.x_first),
      x_last: 6'(descriptor.peers.x_last),
      y_first: 6'(descriptor.peers.y_first),
      y_last: 6'(descriptor.peers.y_last),
      default: '0
    };
  endfunction

endpackage
