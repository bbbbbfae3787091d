// The scratchpad and the stream FIFOs, with every port busy at once.
#include "LocalMemoryRtl.h"
#include "tests/rtl/units/Bench.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

namespace hilt::test {
namespace {

using namespace regmap;

constexpr uint32_t SpmBytes = 2048;
/// The scratchpad above this is left for backing streams.
constexpr uint32_t PlainBytes = 512;
constexpr uint32_t PortBytes = 32;
constexpr uint32_t NumReads = 6;
constexpr uint32_t NumWrites = 4;

class LocalMemory : public testing::TestWithParam<uint32_t> {
protected:
  LocalMemory() : random(GetParam()), banks(8 << GetParam() % 4) {
    rtl.spm_bytes_i = SpmBytes;
    rtl.banks_i = banks;
    rtl.fifo_bytes_i = 128;
    rtl.last_tile_i = toPosition(3, 3);
    rtl.reg_i = rtl.stall_i = rtl.credit_sent_i = rtl.load_i = 0;
    clearRequests();
    rtl.reset();

    model.scratchpad = random.bytes(SpmBytes);
    rtl.load_i = 1;
    for (uint32_t offset = 0; offset < SpmBytes; offset += 8) {
      rtl.load_offset_i = offset;
      model.read(SpmBase + offset, 8, &rtl.load_data_i);
      rtl.tick();
    }
    rtl.load_i = 0;
  }

  void clearRequests() {
    std::ranges::fill(getElements(rtl.reads_i), 0);
    std::ranges::fill(getElements(rtl.writes_i), 0);
  }

  Answer open(const StreamOpen &stream) {
    RegisterDriver driver;
    driver.add(stream);
    Answer answer = Accepted;
    for (; !driver.isDone() && answer == Accepted; rtl.tick())
      answer = driver.drive(rtl);
    rtl.reg_i = 0;
    return answer;
  }

  /// Makes the edge, and holds the data of every granted access to the model.
  void finishCycle() {
    rtl.eval();
    for (uint32_t port = 0; port < NumReads; ++port) {
      Access read = toAccess(rtl.reads_i[port]);
      if (rtl.read_grants_o >> port & 1) {
        held[port].resize(read.bytes);
        model.read(read.address, read.bytes, held[port].data());
      }
    }
    for (uint32_t port = 0; port < NumWrites; ++port) {
      Access write = toAccess(rtl.writes_i[port]);
      if (rtl.write_grants_o >> port & 1)
        model.write(write.address, write.bytes,
                    bytesOf(rtl.write_data_i) + size_t{port} * PortBytes);
    }
    rtl.tick();
    for (uint32_t port = 0; port < NumReads; ++port) {
      uint8_t *data = bytesOf(rtl.read_data_o) + size_t{port} * PortBytes;
      ASSERT_EQ(Bytes(data, data + held[port].size()), held[port]);
    }
  }

  void request(llvm::function_ref<uint32_t()> pickAddress) {
    auto make = [&] {
      return std::bit_cast<uint64_t>(
          Access{pickAddress(), random.between(1, PortBytes), random.oneIn(2)});
    };
    std::ranges::generate(getElements(rtl.reads_i), make);
    std::ranges::generate(getElements(rtl.writes_i), make);
    std::ranges::copy(random.bytes(sizeof(rtl.write_data_i)),
                      bytesOf(rtl.write_data_i));
    rtl.eval();
  }

  uint32_t pickPlainAddress() {
    return SpmBase + random.below(PlainBytes - PortBytes);
  }

  /// The grants of a scratchpad whose banks have so many ports.
  uint32_t arbitrate(llvm::ArrayRef<QData> requests, uint32_t portsPerBank) {
    std::map<uint32_t, uint32_t> uses;
    uint32_t grants = 0;
    for (auto [port, bits] : llvm::enumerate(requests)) {
      Access access = toAccess(bits);
      std::set<uint32_t> touched;
      for (uint32_t i = 0; i < access.bytes; ++i)
        touched.insert((access.address + i) / 8 % banks);
      if (!access.valid || llvm::any_of(touched, [&](uint32_t bank) {
            return uses[bank] == portsPerBank;
          }))
        continue;
      grants |= 1 << port;
      for (uint32_t bank : touched)
        ++uses[bank];
    }
    return grants;
  }

  Random random;
  uint32_t banks;
  Clocked<LocalMemoryRtl> rtl;
  MemoryModel model;
  std::array<Bytes, NumReads> held;
};

INSTANTIATE_TEST_SUITE_P(Seeds, LocalMemory, testing::Range(0U, 4U));

TEST_P(LocalMemory, ABankServesTwoReadsAndAWriteAtAnyAlignment) {
  for (int cycle = 0; cycle < 1500; ++cycle) {
    rtl.stall_i = random.oneIn(8);
    request([&] { return pickPlainAddress(); });
    ASSERT_EQ(rtl.read_grants_o, rtl.stall_i ? 0 : arbitrate(rtl.reads_i, 2));
    ASSERT_EQ(rtl.write_grants_o, rtl.stall_i ? 0 : arbitrate(rtl.writes_i, 1));
    ASSERT_FALSE(rtl.fault_o);
    ASSERT_NO_FATAL_FAILURE(finishCycle());
  }
}

TEST_P(LocalMemory, StreamsRegroupBytesWithinTheirCapacity) {
  std::array<uint32_t, NumStreams> capacities{};
  for (uint32_t s = 0; s < NumStreams; ++s) {
    capacities[s] = s < 2 ? PortBytes : random.between(PortBytes, 128);
    uint32_t backing = s % 2 ? SpmBase + PlainBytes + 136 * s : 0;
    ASSERT_EQ(open({capacities[s], backing, 0, {.stream = s}}), Accepted);
  }

  uint32_t pops = 0;
  for (int cycle = 0; cycle < 3000; ++cycle) {
    request([&] {
      return random.oneIn(4) ? pickPlainAddress()
                             : getStreamAddress(random.below(NumStreams));
    });
    // Nothing competes with the first ports, so only a level holds them back.
    Access read = toAccess(rtl.reads_i[0]);
    if (read.valid && MemoryModel::isStream(read.address)) {
      ASSERT_EQ(rtl.read_grants_o & 1,
                read.bytes <= model.getStream(read.address).size());
      pops += rtl.read_grants_o & 1;
    }
    Access write = toAccess(rtl.writes_i[0]);
    if (write.valid && MemoryModel::isStream(write.address))
      ASSERT_EQ(rtl.write_grants_o & 1,
                write.bytes + model.getStream(write.address).size() <=
                    capacities[(write.address - StreamBase) / StreamSpacing]);

    ASSERT_NO_FATAL_FAILURE(finishCycle());
    for (uint32_t s = 0; s < NumStreams; ++s) {
      ASSERT_EQ(rtl.stream_levels_o[s], model.streams[s].size());
      ASSERT_LE(model.streams[s].size(), capacities[s]);
    }
  }
  EXPECT_GT(pops, 300U);
}

TEST_P(LocalMemory, CreditsCoverTheStreamExactlyAndNeverExceedItsRoom) {
  constexpr uint32_t Total = 3001;
  uint32_t capacity = random.between(8, 128);
  ASSERT_EQ(open({capacity, 0, Total, {2, 5, 1, 3}}), Accepted);

  uint32_t granted = 0;
  uint32_t pushed = 0;
  uint32_t popped = 0;
  for (int cycle = 0; cycle < 20'000 && popped < Total; ++cycle) {
    uint32_t push = std::min(granted - pushed, random.below(PortBytes));
    uint32_t pop = std::min(Total - popped, random.between(1, 8));
    rtl.writes_i[1] =
        std::bit_cast<uint64_t>(Access{getStreamAddress(2), push, push != 0});
    rtl.reads_i[3] = std::bit_cast<uint64_t>(
        Access{getStreamAddress(2), pop, !random.oneIn(4)});
    rtl.credit_sent_i = rtl.credit_o >> 47 && random.oneIn(2);
    rtl.eval();
    if (rtl.credit_sent_i) {
      ASSERT_EQ(rtl.credit_o >> 32 & 0x7fff, toPosition(1, 3) << 3 | 5U);
      granted += static_cast<uint32_t>(rtl.credit_o);
    }
    ASSERT_LE(granted, popped + capacity);
    ASSERT_EQ(rtl.write_grants_o != 0, push != 0);
    pushed += push;
    popped += rtl.read_grants_o ? pop : 0;
    ASSERT_NO_FATAL_FAILURE(finishCycle());
  }
  EXPECT_EQ(popped, Total);
  EXPECT_EQ(granted, Total);
}

TEST_P(LocalMemory, WhatLiesPastTheStrapsIsRefused) {
  EXPECT_EQ(open({.capacity = 129}), Refused);
  EXPECT_EQ(open({.capacity = 129, .backing = SpmBase + SpmBytes - 248}),
            Refused);
  EXPECT_EQ(open({.capacity = 129, .backing = SpmBase + SpmBytes - 256}),
            Accepted);

  for (uint32_t address : {SpmBase - 1, SpmBase + SpmBytes - 7}) {
    rtl.reads_i[4] = std::bit_cast<uint64_t>(Access{address, 8, true});
    rtl.eval();
    EXPECT_TRUE(rtl.fault_o);
    EXPECT_EQ(rtl.fault_address_o, address);
    EXPECT_EQ(rtl.read_grants_o, 0);
  }
}

} // namespace
} // namespace hilt::test
