// The passes that work on graphs of streams, in the order in which they run.

#ifndef HILT_STREAM_PASSES_TD
#define HILT_STREAM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ComposePass : Pass<"stream-compose"> {
  let summary = "Replace the buffers between graphs by FIFOs";
  let description = [{
    Joins a graph with the earlier ones of its block whose results it reads, or
    which read what it reads. A reader of a result becomes a FIFO from the stage
    that computes it. The result is still written if anything else may read it.
    Where a buffer stays between two stages, a remark says why.
  }];
}

def ShareReadersPass : Pass<"stream-share-readers"> {
  let summary = "Read once what several stages of a graph read";
  let description = [{
    One reader and a stage that forks it take the place of readers whose ranges
    overlap. Consumers keep their own, with a remark, if one depends on another
    through a reduction or if the fork does not fit the machine.
  }];
}

def StageOutputsPass : Pass<"stream-stage-outputs"> {
  let summary = "Forward what a step gives to other stages in bulk";
  let description = [{
    Marks each stage that feeds another as `staged`, or says in a remark why it
    cannot be.
  }];
}

def SchedulePass : Pass<"stream-schedule"> {
  let summary = "Place the copies of each graph, and choose the step of each stage";
  let options = [
    Option<"copies", "copies", "unsigned", "0",
           "The most copies of a graph; 0 to choose">,
    Option<"stepElements", "step-elements", "unsigned", "0",
           "The most elements of a flow in a step; 0 to choose">,
  ];
}

def SizeFifosPass : Pass<"stream-size-fifos", "::mlir::ModuleOp"> {
  let summary = "Give each FIFO a name and a depth";
  let description = [{
    A depth is the one that an option forces, or else one that cannot deadlock
    and, if there is room, lets both ends work at once. The module's attribute
    `stream.fifos` lists them all.
  }];
  let options = [
    Option<"depth", "depth", "unsigned", "0",
           "The depth of every FIFO that `depths` leaves out; 0 to choose">,
    ListOption<"depths", "depths", "std::string",
               "NAME=DEPTH for some FIFOs; a depth of 0 is chosen">,
  ];
}

#endif // HILT_STREAM_PASSES_TD
