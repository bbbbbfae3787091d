#include "compiler/runtime/Heap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <vector>

namespace hilt::runtime {
namespace {

class HeapTest : public testing::Test {
protected:
  static constexpr size_t Size = 4096;
  static constexpr size_t Largest = Size - Heap::Alignment;

  alignas(Heap::Alignment) std::array<char, Size> memory{};
  Heap heap{memory.data(), memory.data() + Size};
};

TEST_F(HeapTest, RefusesWhatDoesNotFit) {
  EXPECT_EQ(heap.allocate(SIZE_MAX), nullptr);
  EXPECT_EQ(heap.allocate(Largest + 1), nullptr);
  EXPECT_NE(heap.allocate(Largest), nullptr);
  EXPECT_EQ(heap.allocate(0), nullptr);
}

TEST_F(HeapTest, BlocksNeverOverlapAndAllSpaceComesBack) {
  struct Block {
    std::span<char> bytes;
    char mark;
  };
  std::vector<Block> live;
  std::mt19937 random(1);
  auto releaseOne = [&] {
    std::swap(live[random() % live.size()], live.back());
    const auto [bytes, mark] = live.back();
    EXPECT_EQ(std::ranges::count(bytes, mark), std::ssize(bytes));
    heap.release(bytes.data());
    live.pop_back();
  };

  for (int step = 0; step < 10000; ++step) {
    const size_t size = random() % 300;
    if (auto *begin = static_cast<char *>(heap.allocate(size))) {
      ASSERT_EQ((begin - memory.data()) % Heap::Alignment, 0U);
      ASSERT_LE(begin + size, memory.data() + Size);
      live.push_back({{begin, size}, static_cast<char>(step)});
      std::ranges::fill(live.back().bytes, live.back().mark);
    }
    while (!live.empty() && random() % 2 == 0)
      releaseOne();
  }
  while (!live.empty())
    releaseOne();
  EXPECT_NE(heap.allocate(Largest), nullptr);
}

} // namespace
} // namespace hilt::runtime
