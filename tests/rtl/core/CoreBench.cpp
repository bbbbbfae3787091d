// Two copies of the core run side by side, from different random states. One
// gets every clock edge, and the other none that blocked_o lets a harness skip.
// They must never be told apart.
#include "tests/rtl/core/CoreBench.h"

#include "CoreRtl.h"
#include "tests/rtl/fpu/EdgeValues.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <optional>

namespace hilt::test {
namespace {

constexpr int CycleLimit = 1'000'000;
constexpr int CyclesAfterTrap = 30;

struct Request {
  bool write;
  uint32_t address;
  int bytes;
  uint64_t data;
  bool operator==(const Request &) const = default;
};

struct Inputs {
  uint32_t instruction = 0;
  bool fetchFault = false;
  bool ready = false;
  bool fault = false;
  bool response = false;
  uint64_t loadData = 0;
};

/// The outputs that must not depend on the inputs of the same cycle.
struct EarlyOutputs {
  std::optional<Request> request;
  std::optional<Trap> trap;
  bool blocked;
  bool operator==(const EarlyOutputs &) const = default;
};

struct Outputs {
  EarlyOutputs early;
  std::optional<uint32_t> fetch;
  bool retired;
  bool fpOp;
  bool operator==(const Outputs &) const = default;
};

class Core {
public:
  Core(VerilatedContext &context, const char *name) : rtl(&context, name) {
    rtl.rst_ni = false;
    drive({});
    tick();
    rtl.rst_ni = true;
  }

  EarlyOutputs early() const {
    EarlyOutputs outputs{.blocked = bool(rtl.blocked_o)};
    if (rtl.req_valid_o) {
      int bytes = 1 << rtl.req_size_o;
      uint64_t mask = rtl.req_write_o ? ~0ULL >> (64 - 8 * bytes) : 0;
      outputs.request = {bool(rtl.req_write_o), rtl.req_addr_o, bytes,
                         rtl.req_wdata_o & mask};
    }
    if (rtl.trap_o)
      outputs.trap = {Cause(rtl.trap_cause_o), rtl.trap_pc_o, rtl.trap_value_o};
    return outputs;
  }

  Outputs drive(const Inputs &inputs) {
    rtl.clk_i = false;
    rtl.fetch_data_i = inputs.instruction;
    rtl.fetch_fault_i = inputs.fetchFault;
    rtl.req_ready_i = inputs.ready;
    rtl.req_fault_i = inputs.fault;
    rtl.rsp_valid_i = inputs.response;
    rtl.rsp_rdata_i = inputs.loadData;
    rtl.eval();
    return {early(),
            rtl.fetch_valid_o ? std::optional(rtl.fetch_addr_o) : std::nullopt,
            bool(rtl.retired_o), bool(rtl.fp_op_o)};
  }

  void tick() {
    rtl.clk_i = true;
    rtl.eval();
  }

private:
  CoreRtl rtl;
};

struct RandomStart : VerilatedContext {
  explicit RandomStart(int seed) {
    randReset(2);
    randSeed(seed);
  }
};

class Bench {
public:
  Bench(const Program &program, const MemoryTiming &timing)
      : program(program), timing(timing), random(timing.seed) {
    run.data = program.data;
  }

  CoreRun finish() {
    for (; !clocked.early().trap && !testing::Test::HasFailure(); ++run.cycles)
      step();
    run.trap = clocked.early().trap.value_or(Trap{});
    for (int i = 0; i < CyclesAfterTrap && !testing::Test::HasFailure(); ++i)
      checkStopped();
    return run;
  }

private:
  void step() {
    ASSERT_LT(run.cycles, CycleLimit) << "the program did not end";
    EarlyOutputs early = clocked.early();
    ASSERT_TRUE(!unanswered || early.request == unanswered)
        << "a request was withdrawn or changed";
    ASSERT_FALSE(early.request && responseIn > 0)
        << "a request came before the last load's response";
    answerDataPort(early.request);

    Outputs outputs = clocked.drive(inputs);
    ASSERT_TRUE(outputs.early == early) << "an output depends on an input";
    ASSERT_TRUE(outputs == skipping.drive(inputs))
        << "skipping blocked cycles shows in cycle " << run.cycles;
    run.retired += outputs.retired;
    run.fpOps += outputs.fpOp;
    run.blockedCycles += early.blocked;

    clocked.tick();
    if (early.blocked && !inputs.ready && !inputs.fault && !inputs.response)
      ASSERT_FALSE(outputs.retired || outputs.fpOp || outputs.fetch);
    else
      skipping.tick();
    if (outputs.fetch)
      fetch(*outputs.fetch);
  }

  void checkStopped() {
    inputs.ready = random.oneIn(2);
    inputs.fault = !inputs.ready;
    Outputs stopped{.early = {.trap = run.trap, .blocked = true}};
    ASSERT_TRUE(clocked.drive(inputs) == stopped) << "moved after a trap";
    clocked.tick();
  }

  void fetch(uint32_t address) {
    ASSERT_EQ(address % 4, 0U);
    uint32_t offset = address - Program::TextBase;
    inputs.fetchFault = offset >= program.text.size();
    inputs.instruction = random.bits();
    if (!inputs.fetchFault)
      std::memcpy(&inputs.instruction, &program.text[offset], 4);
  }

  void answerDataPort(const std::optional<Request> &request) {
    inputs.response = responseIn == 1;
    responseIn = std::max(responseIn - 1, 0);
    inputs.loadData = inputs.response ? loaded : random.bits();
    // Ready without a request means nothing.
    inputs.ready = !request && timing.maxWait > 0 && random.oneIn(4);
    inputs.fault = false;
    if (!request)
      return;

    if (!unanswered)
      waitLeft = random.oneIn(2) ? 0 : random.between(0, timing.maxWait);
    unanswered = waitLeft-- > 0 ? request : std::nullopt;
    if (!unanswered)
      access(*request);
  }

  void access(const Request &request) {
    ASSERT_EQ(request.address % request.bytes, 0U);
    uint64_t offset = request.address - Program::DataBase;
    inputs.fault = offset + request.bytes > run.data.size();
    inputs.ready = !inputs.fault;
    if (inputs.fault)
      return;
    if (request.write) {
      std::memcpy(&run.data[offset], &request.data, request.bytes);
    } else {
      loaded = random.bits();
      std::memcpy(&loaded, &run.data[offset], request.bytes);
      responseIn = random.between(1, timing.maxLatency);
    }
  }

  const Program &program;
  MemoryTiming timing;
  EdgeValues random;
  RandomStart context{random.between(1, 1 << 30)};
  Core clocked{context, "clocked"};
  Core skipping{context, "skipping"};
  CoreRun run;
  Inputs inputs;
  std::optional<Request> unanswered;
  int waitLeft = 0;
  int responseIn = 0;
  uint64_t loaded = 0;
};

} // namespace

std::ostream &operator<<(std::ostream &os, const Trap &trap) {
  return os << "cause " << int(trap.cause) << std::hex << " at 0x" << trap.pc
            << " with value 0x" << trap.value << std::dec;
}

CoreRun runOnCore(const Program &program, const MemoryTiming &timing) {
  return Bench(program, timing).finish();
}

} // namespace hilt::test
