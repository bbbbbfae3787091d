#include "compiler/Analysis/Work.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_REPORTWORKPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

struct ReportWorkPass final : impl::ReportWorkPassBase<ReportWorkPass> {
  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry)
      return signalPassFailure();
    const Work work = measureWork(entry);
    emitRemark(entry.getLoc())
        << "operations " << work.operations << ", crossbar "
        << work.crossbarOperations << ", read " << work.bytesRead
        << ", written " << work.bytesWritten;
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace hilt
