// The vector unit, on random descriptors, against the core.
#include "Model.h"

using namespace suite;

constexpr uint32_t AreaBytes = 4096, TableEntries = 24;
HILT_LOCAL uint8_t areas[4][AreaBytes];

namespace {

/// One random descriptor of an op, with its data.
class Trial {
public:
  Trial(Random &random, VectorOp op, VectorType type, bool reduces)
      : random(random) {
    const uint32_t lanes = getStrap(StrapLanes);
    job.control = {op,
                   type,
                   reduces,
                   random.below(16),
                   random.oneIn(2) ? lanes : random.between(1, lanes),
                   DoneEvent};
    const bool isFlat = random.oneIn(3);
    job.counts[0] = random.between(
        !reduces, isFlat ? 8 + (reduces ? 5 : 2) * lanes : 3 + lanes);
    job.counts[1] = isFlat ? 1 : random.between(1, 3);
    job.counts[2] = isFlat ? 1 : random.between(1, 3);
    for (uint32_t i = 0; i < 4; ++i)
      drawOperand(i);
  }

  /// Returns its points.
  uint32_t run() {
    const Operand &d = job.operands[OperandD];
    fillBlank(getAddress(areas[OperandD]), used);
    job.start();
    wait(DoneEvent, 1);
    forEachRow(job, [&](Point point) { checkRow(point, d); });
    expectBlank(getAddress(areas[OperandD]), used);
    return job.counts[0] * job.counts[1] * job.counts[2];
  }

private:
  static constexpr uint32_t DoneEvent = 9;

  bool isFloat() const { return job.control.dataType <= TypeF64; }

  /// Whether the operand holds floats, and whether those are f64.
  bool holdsFloats(uint32_t i) const {
    const VectorOp op = job.control.op;
    if (i == OperandD)
      return isFloat() && op != VecCompare && op != VecRoundToInt &&
             op != VecTruncateToInt;
    return isFloat() && op != VecFromInt &&
           !(op == VecSelect && i == OperandC) &&
           !(op == VecGather && i == OperandB);
  }
  bool holdsDoubles(uint32_t i) const {
    return holdsFloats(i) &&
           (job.control.dataType == TypeF64) !=
               (job.control.op == VecConvert && i != OperandD);
  }

  uint64_t drawValue(uint32_t i) {
    const VectorOp op = job.control.op;
    if (op == VecGather && i == OperandB)
      return random.below(TableEntries);
    if (!holdsFloats(i))
      return op == VecSelect && random.oneIn(3) ? 0 : random.integer();
    if (!job.control.reduce || (op != VecAdd && op != VecMul && op != VecFma))
      return random.number(holdsDoubles(i));
    // No order of these sums or products rounds.
    const int32_t small =
        op == VecMul ? (random.oneIn(8) ? 2 : 1) * (random.oneIn(2) ? 1 : -1)
                     : random.between(1, 40);
    return holdsDoubles(i)
               ? __builtin_bit_cast(uint64_t, static_cast<double>(small))
               : __builtin_bit_cast(uint32_t, static_cast<float>(small));
  }

  uint64_t getIdentity() const {
    const bool isDouble = job.control.dataType == TypeF64;
    const bool isSigned = job.control.dataType == TypeI32;
    const uint64_t infinity = isDouble ? 0x7ff0000000000000 : 0x7f800000;
    const uint64_t sign = isDouble ? uint64_t{1} << 63 : 0x80000000;
    switch (job.control.op) {
    case VecMul:
      return !isFloat() ? 1 : isDouble ? 0x3ff0000000000000 : 0x3f800000;
    case VecAnd:
      return ~uint64_t{0};
    case VecMin:
    case VecMinimum:
      return isFloat() ? infinity : isSigned ? INT32_MAX : UINT32_MAX;
    case VecMax:
    case VecMaximum:
      return isFloat() ? sign | infinity : isSigned ? sign : 0;
    default:
      return 0;
    }
  }

  void drawOperand(uint32_t i) {
    Operand &operand = job.operands[i];
    const bool gathers = job.control.op == VecGather, isSource = i != OperandD;
    const bool isIndices = gathers && i == OperandB,
               isTable = gathers && i == OperandC;
    Element element = holdsDoubles(i) ? Element64 : Element32;
    if (!holdsFloats(i) && !isIndices && random.oneIn(3))
      element = static_cast<Element>(random.between(ElementI8, Element8));
    operand.mode = {KindMemory, element};

    const bool isIdentity = job.control.reduce && i == OperandC;
    if (isIdentity || (isSource && !isIndices && !isTable && random.oneIn(5))) {
      const uint64_t value = isIdentity ? getIdentity() : drawValue(i);
      operand = {{KindScalar},
                 static_cast<uint32_t>(value),
                 {static_cast<uint32_t>(value >> 32)}};
      return;
    }
    if (isSource && !gathers && !holdsFloats(i) && random.oneIn(6)) {
      operand = {{KindIndex},
                 random.below(99),
                 {random.below(5), random.below(99), 1000}};
      return;
    }

    const uint32_t size = getSize(element);
    operand.base = getAddress(areas[i]) + 8 + random.below(16);
    if (isTable) {
      for (uint32_t entry = 0; entry < TableEntries; ++entry)
        store(operand.base + entry * size, element, drawValue(i));
      return;
    }
    operand.strides[0] = !random.oneIn(6)              ? size
                         : isSource && random.oneIn(2) ? 0
                                                       : size + 3;
    const uint32_t row = job.control.reduce && !isSource
                             ? 0
                             : job.counts[0] * operand.strides[0];
    operand.strides[1] = row + size + random.below(4);
    operand.strides[2] = job.counts[1] * operand.strides[1] + random.below(8);
    if (!isSource) {
      used = (job.counts[2] * operand.strides[2] + 40) / 4 * 4;
      return;
    }
    forEachRow(job, [&](Point point) {
      for (; point.column < job.counts[0]; ++point.column)
        store(point.getAddress(operand), element, drawValue(i));
    });
  }

  /// Blanks each result that it has checked.
  void checkRow(Point point, const Operand &d) {
    const auto &[a, b, c, unused] = job.operands;
    auto expect = [&](Point at, uint64_t value) {
      expectEqual(load(at.getAddress(d), d.mode.element),
                  narrow(value, d.mode.element));
      store(at.getAddress(d), d.mode.element, Blank * 0x0101010101010101U);
    };
    const Point first = point;
    const VectorControl control = job.control;
    uint64_t total = control.reduce ? point.getValue(c) : 0;
    for (; point.column < job.counts[0]; ++point.column) {
      const uint64_t x = point.getValue(a), y = point.getValue(b);
      if (control.op == VecGather)
        expect(point,
               load(c.base + y * getSize(c.mode.element), c.mode.element));
      else if (!control.reduce)
        expect(point, apply(control, x, y, point.getValue(c)));
      else
        total = apply(control, x, control.op == VecFma ? y : total, total);
    }
    if (control.reduce)
      expect(first, total);
  }

  Random &random;
  VectorJob job;
  uint32_t used = 0;
};

bool takes(VectorOp op, VectorType type) {
  return op < VecShiftLeft || (op < VecMinimum) == (type >= TypeI32);
}

void runTrials(VectorOp op, bool reduces, uint32_t count) {
  if (!isLeader())
    return;
  Random random(2 * op + reduces);
  uint32_t points[2] = {};
  for (const VectorType type : each(TypeF32, TypeF64, TypeI32, TypeU32)) {
    const bool onFpu =
        type <= TypeF64 && op != VecMove && (op < VecSelect || op > VecGather);
    for (uint32_t trial = 0; trial < count && takes(op, type); ++trial)
      points[onFpu] += Trial(random, op, type, reduces).run();
  }
  expectCounter(VectorIntOps, points[0]);
  expectCounter(VectorFpOps, points[1]);
}

constexpr VectorOp Associative[] = {VecAdd,     VecMul,    VecFma, VecMin,
                                    VecMax,     VecAnd,    VecOr,  VecXor,
                                    VecMinimum, VecMaximum};

} // namespace

HILT_CHECK_EACH(maps, VecConvert + 1) {
  runTrials(static_cast<VectorOp>(variant), false,
            variant == VecGather || variant == VecCompare ? 8 : 2);
}

HILT_CHECK_EACH(reductions, sizeof Associative / sizeof *Associative) {
  runTrials(Associative[variant], true, 2);
}

/// Descriptors that wait in the queue see what the one before has written, and
/// one without points writes nothing.
HILT_CHECK(queue) {
  constexpr uint32_t Count = 300, Rounds = 12;
  const uint32_t data = getAddress(areas[0]);
  fillBlank(data, 4 * Count);
  for (uint32_t round = 0; round < Rounds; ++round) {
    VectorJob job =
        addWords(words(data), scalar(round), data, round % 2 ? 1 : Count);
    job.start();
    job.counts[round % 3] = 0;
    job.start();
  }
  fence(1 << FenceVector);
  expectEqual(memoryAt<uint32_t>(data) - Blank * 0x01010101U,
              Rounds * (Rounds - 1) / 2);
  expectEqual(memoryAt<uint32_t>(data + 4 * Count - 4) - Blank * 0x01010101U,
              30);
}

/// Each operand as a stream that stalls, over several rows: plainly, as the
/// indices of a gather, and in a reduction.
HILT_CHECK_EACH(streams, 3) {
  constexpr uint32_t Columns = 7, Rows = 6, Count = Columns * Rows;
  const uint32_t table = getAddress(areas[2]),
                 results = variant == 2 ? Rows : Count;
  for (uint32_t i = 0; i < Count; ++i)
    memoryAt<uint32_t>(table + 4 * i) = 1000 + i;
  for (uint32_t s = 0; s < 3; ++s)
    open({.stream = s},
         4 * least(Columns, getStrap(StrapLanes)) + (s < 2 ? 4 * Count : 0), 0,
         getAddress(areas[0]) + 1024 * s);
  VectorJob job =
      addWords(words(stream(0)), words(stream(1)), stream(2), Columns);
  job.counts[1] = Rows;
  for (Operand &operand : job.operands)
    operand.strides[1] = 4 * Columns;
  if (variant == 1) {
    job.control.op = VecGather;
    job.operands[OperandA] = {};
    job.operands[OperandC] = words(table);
  } else if (variant == 2) {
    job.control.op = VecFma;
    job.control.reduce = 1;
    job.operands[OperandC] = scalar(0);
  }
  job.start();
  for (uint32_t i = 0; i < Count; ++i) {
    memoryAt<uint32_t>(stream(i % 2)) = i;
    idle(8);
    memoryAt<uint32_t>(stream(1 - i % 2)) = i;
  }
  for (uint32_t i = 0; i < results; ++i) {
    uint32_t squares = 0;
    for (uint32_t k = Columns * i; k < Columns * (i + 1); ++k)
      squares += k * k;
    expectEqual(memoryAt<uint32_t>(stream(2)), variant == 0   ? 2 * i
                                               : variant == 1 ? 1000 + i
                                                              : squares);
  }
}

HILT_CHECK_EACH(refusedDescriptor, 22) {
  if (!isLeader())
    return;
  const uint32_t data = getAddress(areas[0]);
  VectorJob job = addWords(words(data), words(data), data, 1);
  auto &[a, b, c, d] = job.operands;
  auto use = [&](uint32_t op, VectorType type, bool reduces) {
    job.control = {static_cast<VectorOp>(op), type, reduces, 0, 1};
  };
  switch (variant) {
  case 0:
    job.control.reserved = 1;
    break;
  case 1:
    job.control.width = 0;
    break;
  case 2:
    job.control.width = getStrap(StrapLanes) + 1;
    break;
  case 3:
    a.mode.reserved = 1;
    break;
  case 4:
    c.mode.kind = static_cast<OperandKind>(3);
    break;
  case 5:
    d.mode.element = static_cast<Element>(5);
    break;
  case 6:
    d.mode.kind = KindScalar;
    break;
  case 7:
    use(VecGather, TypeI32, false);
    b.mode.kind = KindIndex;
    break;
  case 8:
    use(VecGather, TypeI32, false);
    b.mode.element = Element8;
    break;
  case 9:
    use(VecAdd, TypeI32, true);
    c = words(data);
    break;
  case 10:
    use(VecMove, TypeI32, true);
    break;
  case 11:
    use(VecSub, TypeF32, true);
    break;
  case 12:
    use(VecCompare, TypeI32, true);
    break;
  case 13:
    use(VecSelect, TypeI32, true);
    break;
  case 14:
    use(VecGather, TypeI32, true);
    break;
  case 15:
    use(VecShiftLeft, TypeF32, false);
    break;
  case 16:
    use(VecShiftRight, TypeI32, true);
    break;
  case 17:
    use(VecMinimum, TypeU32, false);
    break;
  case 18:
    use(VecDiv, TypeI32, false);
    break;
  case 19:
    use(VecSqrt, TypeF64, true);
    break;
  case 20:
    use(VecConvert, TypeU32, false);
    break;
  default:
    use(VecConvert + 1, TypeF32, false);
    break;
  }
  expectTrap("the vector unit was given a descriptor");
  job.start();
}
