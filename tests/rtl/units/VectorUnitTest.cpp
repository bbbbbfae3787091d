#include "VectorUnitRtl.h"
#include "tests/rtl/units/VectorModel.h"

#include <gtest/gtest.h>

namespace hilt::test {
namespace {

using namespace regmap;

/// Not a power of two, as folding lanes must not rely on one.
constexpr uint32_t Lanes = 6;
constexpr size_t PortBytes = size_t{8} * Lanes;
/// Each operand has a region of the scratchpad, and a stream, to itself.
constexpr uint32_t RegionBytes = 8192;

class VectorUnit : public testing::TestWithParam<uint32_t> {
protected:
  VectorUnit() : random(GetParam()) {
    rtl.lanes_i = Lanes;
    rtl.reg_i = rtl.read_grants_i = rtl.write_grant_i = 0;
    rtl.reset();
    memory.scratchpad = random.bytes(size_t{4} * RegionBytes);
    for (uint32_t source = 0; source < 3; ++source)
      llvm::append_range(memory.streams[source], random.bytes(40'000));
  }

  /// Runs the jobs, refusing one request in `patience`, and checks all that
  /// they leave. Returns the cycles for which the unit was busy.
  uint32_t check(const std::vector<VectorJob> &jobs, uint32_t patience = 3) {
    MemoryModel expected = memory;
    RegisterDriver driver;
    for (const VectorJob &job : jobs) {
      runVectorJob(job, expected);
      driver.add(job);
    }

    uint32_t busyCycles = 0;
    size_t finished = 0;
    while ((!driver.isDone() || rtl.busy_o) && busyCycles < 1'000'000) {
      if (driver.drive(rtl) == Refused) {
        ADD_FAILURE() << "a legal descriptor was refused";
        break;
      }
      busyCycles += rtl.busy_o;
      finished += std::bit_cast<Event>(rtl.done_o).amount;
      serveCycle(patience);
    }
    EXPECT_EQ(finished, jobs.size());
    EXPECT_TRUE(memory == expected) << "op " << jobs.front().control.op;
    return busyCycles;
  }

  void serveCycle(uint32_t patience) {
    std::array<Access, 3> reads;
    rtl.read_grants_i = 0;
    for (size_t port = 0; port < reads.size(); ++port) {
      reads[port] = toAccess(rtl.reads_o[port]);
      reads[port].valid &= !random.oneIn(patience);
      rtl.read_grants_i |= reads[port].valid << port;
    }
    Access write = toAccess(rtl.write_o);
    rtl.write_grant_i = write.valid && !random.oneIn(patience);
    if (rtl.write_grant_i)
      memory.write(write.address, write.bytes, &rtl.write_data_o);
    rtl.tick();
    for (size_t port = 0; port < reads.size(); ++port)
      if (reads[port].valid)
        memory.read(reads[port].address, reads[port].bytes,
                    bytesOf(rtl.read_data_i) + port * PortBytes);
  }

  /// Rows do not overlap, and may run backwards.
  VectorJob::Operand makeRange(uint32_t operand, Element element) {
    uint32_t size = getElementBytes(element);
    uint32_t stride = random.oneIn(5) ? random.pick({2 * size, -size}) : size;
    if (operand != OperandD && random.oneIn(8))
      stride = 0;
    if (stride == size && random.oneIn(5))
      return VectorJob::inMemory(getStreamAddress(operand), {size}, element);
    return VectorJob::inMemory(
        SpmBase + operand * RegionBytes + 2048 + random.below(8),
        {stride, random.pick({501U, -504U}), 2001}, element);
  }

  VectorJob makeJob(VectorOp op, VectorType type) {
    return {.counts = {random.below(30), random.between(1, 3),
                       random.oneIn(20) ? 0 : random.between(1, 2)},
            .control = {.op = op,
                        .dataType = type,
                        .predicate = random.below(16),
                        .width = random.between(1, Lanes),
                        .doneEvent = 1}};
  }

  Element pickElement(VectorType type) {
    if (type == TypeF64)
      return Element64;
    return random.oneIn(3) ? random.pick({ElementI8, ElementU8, Element8})
                           : Element32;
  }

  VectorJob makeMap(VectorOp op, VectorType type) {
    VectorJob job = makeJob(op, type);
    for (uint32_t i = 0; i < 4; ++i) {
      VectorJob::Operand &operand = job.operands[i];
      operand = makeRange(i, pickElement(type));
      if (i != OperandD && random.oneIn(3))
        operand.mode.kind = random.pick({KindScalar, KindIndex});
    }
    return job;
  }

  /// Whole numbers, so that sums of their products are exact in any order.
  template <typename Number>
  void fillWithSmall(uint32_t region, int bias) {
    for (uint32_t i = 0; i < RegionBytes; i += sizeof(Number)) {
      auto value =
          static_cast<Number>(static_cast<int>(random.below(64)) - bias);
      memory.write(SpmBase + region * RegionBytes + i, sizeof(value), &value);
    }
  }

  template <typename Number, typename Bits>
  void checkReductions(VectorType type, Element element) {
    fillWithSmall<Number>(OperandA, 32);
    fillWithSmall<Number>(OperandB, 32);
    uint32_t size = sizeof(Number);
    for (auto [op, identity] : {std::pair<VectorOp, Number>{VecFma, 0},
                                {VecAdd, 0},
                                {VecMin, 99},
                                {VecMax, -99}}) {
      VectorJob job = makeJob(op, type);
      job.control.reduce = true;
      job.counts[0] = random.pick({job.counts[0], random.below(120)});
      VectorJob::Loops strides{random.pick({size, size, 2 * size}), 504, 2000};
      job.operands = {
          VectorJob::inMemory(SpmBase, strides, element),
          VectorJob::inMemory(SpmBase + RegionBytes, strides, element),
          VectorJob::scalar(std::bit_cast<Bits>(identity)),
          makeRange(OperandD, element)};
      check({job});
    }
  }

  Random random;
  Clocked<VectorUnitRtl> rtl;
  MemoryModel memory;
};

INSTANTIATE_TEST_SUITE_P(Seeds, VectorUnit, testing::Range(0U, 8U));

TEST_P(VectorUnit, EveryOpAgreesWithTheModelUnderBackPressure) {
#define LIST_OP(Name) Name,
  for (VectorOp op : {HILT_VECTOR_OP_LIST(LIST_OP)}) {
#undef LIST_OP
    if (op == VecGather)
      continue;
    std::vector<VectorJob> jobs;
    for (VectorType type : {TypeF32, TypeF64, TypeI32, TypeU32}) {
      bool shifts = op == VecShiftLeft || op == VecShiftRight;
      if (type <= TypeF64 ? !shifts : op < VecMinimum)
        jobs.push_back(makeMap(op, type));
    }
    // Each job's results must be seen before the next can overwrite them.
    for (const VectorJob &job : jobs)
      check({job});
    check(jobs);
  }
}

TEST_P(VectorUnit, EachRowReducesToOneElement) {
  checkReductions<float, uint32_t>(TypeF32, Element32);
  checkReductions<double, uint64_t>(TypeF64, Element64);
  checkReductions<int32_t, uint32_t>(TypeI32, Element32);
}

TEST_P(VectorUnit, AGatherFollowsItsIndices) {
  fillWithSmall<int32_t>(OperandB, 20);
  for (Element element : {Element32, Element64, ElementI8}) {
    VectorJob job = makeJob(VecGather, TypeI32);
    job.operands = {
        VectorJob::Operand{},
        VectorJob::inMemory(SpmBase + RegionBytes,
                            {random.pick({4U, 4U, 8U, 0U}), 500, 2000}),
        VectorJob::inMemory(SpmBase + 2 * RegionBytes + 1001, {}, element),
        makeRange(OperandD, element)};
    check({job});
  }
}

TEST_P(VectorUnit, ADescriptorSeesWhatTheOneBeforeItWrote) {
  VectorJob job = makeJob(VecAdd, TypeI32);
  auto inPlace = VectorJob::inMemory(SpmBase, {4, 500, 2000});
  job.operands = {inPlace, VectorJob::scalar(1), {}, inPlace};
  job.counts = {1 + GetParam(), 1, 1};
  check(std::vector(2 * QueueDepth, job), 2);
}

TEST_P(VectorUnit, UnalignedRowsRunAtFullRate) {
  VectorJob job = makeJob(VecFma, TypeF32);
  job.counts = {50, 4, 3};
  for (uint32_t i = 0; i < 4; ++i)
    job.operands[i] =
        VectorJob::inMemory(SpmBase + i * RegionBytes + i, {4, 204, 1001});
  constexpr uint32_t StartAndDrain = 7;
  EXPECT_EQ(check({job}, UINT32_MAX),
            llvm::divideCeil(50, job.control.width) * 4 * 3 + StartAndDrain);
}

TEST_P(VectorUnit, RefusesWhatItCannotDo) {
  auto answer = [&](VectorControl control) {
    VectorJob job = makeMap(VecAdd, TypeI32);
    job.control = control;
    RegisterDriver driver;
    driver.add(job);
    Answer last = Accepted;
    for (; last == Accepted && !driver.isDone(); rtl.tick())
      last = driver.drive(rtl);
    return last;
  };
  EXPECT_EQ(answer({.op = VecAdd, .width = 0}), Refused);
  EXPECT_EQ(answer({.op = VecAdd, .width = Lanes + 1}), Refused);
  EXPECT_EQ(answer({.op = VecDiv, .dataType = TypeI32, .width = 1}), Refused);
  EXPECT_EQ(answer({.op = VecShiftLeft, .width = 1}), Refused);
  EXPECT_EQ(answer({.op = VecSub, .reduce = 1, .width = 1}), Refused);
}

} // namespace
} // namespace hilt::test
