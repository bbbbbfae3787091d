// Random copies between subviews, on the RTL's DMA.
#include "harness/tensors/RandomInputs.h"
#include "tests/device/LaunchKernel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <set>

namespace hilt::test {
namespace {

/// A launch sends its arguments, and then its address.
constexpr uint64_t LaunchRuns = 2;

/// How one dimension of a view is cut from one of its buffer.
struct Cut {
  int64_t whole;
  Number offset, size, step;
  bool isDropped = false;
};

/// Whole dimensions are frequent, since only they let runs grow.
Cut cutDimension(Dice &dice, Number size, bool hides) {
  const int64_t step = dice.pick({1, 1, 1, 1, 2, 3});
  const int64_t offset = dice.pick({0, 0, 0, 0, 1, 2});
  const int64_t span = std::max<int64_t>((size.value - 1) * step, 0) + 1;
  return {offset + span + dice.pick({0, 0, 0, 1}),
          {offset, hides && dice.oneIn(2)},
          size,
          {step, hides && dice.oneIn(4)}};
}

View takeSubview(LaunchKernel &kernel, const View &buffer,
                 const std::vector<Cut> &cuts) {
  View view = buffer;
  view.isWholeBuffer = false;
  view.sizes.clear();
  view.strides.clear();
  std::vector<Number> offsets, sizes, steps;
  for (auto [cut, stride] : llvm::zip_equal(cuts, buffer.strides)) {
    offsets.push_back(cut.offset);
    sizes.push_back(cut.size);
    steps.push_back(cut.step);
    view.offset.value += cut.offset.value * stride.value;
    view.offset.isHidden |= cut.offset.isHidden;
    if (cut.isDropped)
      continue;
    view.sizes.push_back(cut.size);
    view.strides.push_back({cut.step.value * stride.value, cut.step.isHidden});
  }
  std::string op = "memref.subview " + buffer.name;
  for (const std::vector<Number> &numbers : {offsets, sizes, steps})
    op += kernel.spell(numbers);
  return kernel.define(view, op + " : " + buffer.getType() + " to");
}

/// Dimension i of `view` becomes dimension `order[i]`.
View transpose(LaunchKernel &kernel, const View &view,
               const std::vector<int64_t> &order) {
  View result = view;
  std::vector<std::string> before, after(order.size());
  for (auto [from, to] : llvm::enumerate(order)) {
    result.sizes[to] = view.sizes[from];
    result.strides[to] = view.strides[from];
    before.push_back("d" + std::to_string(from));
    after[to] = before.back();
  }
  return kernel.define(
      result, llvm::formatv("memref.transpose {0} ({1}) -> ({2}) : {3} to",
                            view.name, llvm::join(before, ", "),
                            llvm::join(after, ", "), view.getType()));
}

/// One end of a copy.
struct End {
  Tensor contents;
  View argument, buffer, view;
};

/// The buffer has the dimensions of `shape` in `order`, and maybe one more.
End makeEnd(LaunchKernel &kernel, Dice &dice, ElementType element,
            const std::vector<Number> &shape, const std::vector<int64_t> &order,
            bool isLocal) {
  const bool hides = dice.oneIn(2);
  const bool isDense = dice.oneIn(3);
  std::vector<Cut> cuts;
  for (int64_t dimension : order) {
    const Number size = shape[dimension];
    cuts.push_back(isDense
                       ? Cut{std::max<int64_t>(size.value, 1), {0}, size, {1}}
                       : cutDimension(dice, size, hides));
  }
  if (dice.oneIn(3)) {
    Cut dropped = cutDimension(dice, {1}, hides);
    dropped.isDropped = true;
    cuts.insert(cuts.begin() + dice.roll(0, std::ssize(cuts)), dropped);
  }

  TensorType type{.element = element};
  for (const Cut &cut : cuts)
    type.shape.push_back(cut.whole);
  End end{.contents = generateInput(type, dice.roll(0, 1 << 20), 0)};
  end.argument = kernel.addArgument(end.contents);
  end.buffer = isLocal ? kernel.load(end.argument) : end.argument;
  end.view = transpose(kernel, takeSubview(kernel, end.buffer, cuts), order);
  return end;
}

/// An element starts a run unless the one before it, at both ends, is copied.
uint64_t countLeastRuns(const View &source, const View &target) {
  std::set<std::pair<int64_t, int64_t>> pairs;
  for (auto [from, to] :
       llvm::zip_equal(source.listPositions(), target.listPositions()))
    pairs.emplace(from, to);
  return llvm::count_if(pairs, [&](auto pair) {
    return !pairs.contains({pair.first - 1, pair.second - 1});
  });
}

Tensor copyByLoop(const End &source, const End &target) {
  Tensor result = target.contents;
  const int64_t bytes = getByteSize(result.type.element);
  for (auto [from, to] : llvm::zip_equal(source.view.listPositions(),
                                         target.view.listPositions()))
    std::copy_n(&source.contents.bytes[from * bytes], bytes,
                &result.bytes[to * bytes]);
  return result;
}

std::vector<Number> chooseShape(Dice &dice) {
  const int64_t rank = dice.roll(1, 5);
  const bool hides = dice.oneIn(3);
  std::vector<Number> shape;
  for (int64_t i = 0; i < rank; ++i)
    shape.push_back(
        {dice.oneIn(50) ? 0 : dice.roll(1, 8 - rank), hides && dice.oneIn(2)});
  return shape;
}

class SubviewCopies : public testing::TestWithParam<uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Seeds, SubviewCopies, testing::Range(0U, 30U));

// No copy can take fewer runs than its least, so if the sum is right, each is.
TEST_P(SubviewCopies, EqualAPlainLoopInTheFewestRuns) {
  Dice dice(GetParam());
  LaunchKernel kernel;
  std::vector<Tensor> expected;
  uint64_t runs = LaunchRuns;
  for (auto [isFromLocal, isToLocal] : {std::pair(false, true),
                                        {true, false},
                                        {true, true},
                                        {false, true},
                                        {true, false},
                                        {true, true}}) {
    using enum ElementType;
    const ElementType element = dice.pick({I8, I16, I32, F32, F64});
    const std::vector<Number> shape = chooseShape(dice);
    std::vector<int64_t> order = dice.permute(std::ssize(shape));
    if (dice.oneIn(2))
      llvm::sort(order);
    const End source =
        makeEnd(kernel, dice, element, shape, order, isFromLocal);
    if (dice.oneIn(4))
      order = dice.permute(std::ssize(shape));
    const End target = makeEnd(kernel, dice, element, shape, order, isToLocal);

    kernel.copy(source.view, target.view);
    if (isToLocal)
      kernel.store(target.buffer, target.argument);
    expected.push_back(source.contents);
    expected.push_back(copyByLoop(source, target));
    runs += countLeastRuns(source.view, target.view) + (isFromLocal ? 1 : 0) +
            (isToLocal ? 2 : 0);
  }

  SCOPED_TRACE(kernel.getText());
  LaunchKernel::Run run = kernel.simulate({{"hw.spm_kib", "1024"}});
  EXPECT_TRUE(run.arguments == expected);
  EXPECT_EQ(run.counters.at("dma_runs"), runs);
}

} // namespace
} // namespace hilt::test
