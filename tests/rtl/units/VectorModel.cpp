#include "tests/rtl/units/VectorModel.h"

#include "tests/rtl/fpu/FpuModel.h"

#include <algorithm>
#include <map>

namespace hilt::test {
namespace {

using namespace regmap;

uint64_t applyFloat(VectorControl control, uint64_t a, uint64_t b, uint64_t c) {
  static const std::map<VectorOp, FpOp> Ops{
      {VecAdd, FpOp::Add},         {VecSub, FpOp::Sub},
      {VecMul, FpOp::Mul},         {VecFma, FpOp::Fma},
      {VecMin, FpOp::Min},         {VecMax, FpOp::Max},
      {VecCompare, FpOp::Compare}, {VecMinimum, FpOp::Minimum},
      {VecMaximum, FpOp::Maximum}, {VecDiv, FpOp::Div},
      {VecSqrt, FpOp::Sqrt},       {VecRoundToInt, FpOp::ToInt},
      {VecFromInt, FpOp::FromInt}, {VecTruncateToInt, FpOp::ToInt},
      {VecConvert, FpOp::Convert}};
  uint8_t roundsToZero = control.op == VecTruncateToInt;
  return evaluate({Ops.at(control.op), control.dataType == TypeF64,
                   roundsToZero, a, b, c})
      .value;
}

uint32_t applyInteger(VectorControl control, uint32_t a, uint32_t b,
                      uint32_t c) {
  auto widen = [&](uint32_t x) {
    return control.dataType == TypeI32 ? int64_t{static_cast<int32_t>(x)} : x;
  };
  switch (control.op) {
  case VecAdd:
    return a + b;
  case VecSub:
    return a - b;
  case VecMul:
    return a * b;
  case VecFma:
    return a * b + c;
  case VecMin:
    return std::min(widen(a), widen(b));
  case VecMax:
    return std::max(widen(a), widen(b));
  case VecShiftLeft:
    return a << b % 32;
  case VecShiftRight:
    return widen(a) >> b % 32;
  default:
    return (widen(a) > widen(b)) << 2 | (a == b) << 1 | (widen(a) < widen(b));
  }
}

uint64_t apply(VectorControl control, uint64_t a, uint64_t b, uint64_t c) {
  switch (control.op) {
  case VecMove:
    return a;
  case VecSelect:
    return static_cast<uint32_t>(c) ? a : b;
  case VecAnd:
    return a & b;
  case VecOr:
    return a | b;
  case VecXor:
    return a ^ b;
  default:
    uint64_t value = control.dataType <= TypeF64
                         ? applyFloat(control, a, b, c)
                         : applyInteger(control, a, b, c);
    return control.op == VecCompare ? (value & control.predicate) != 0 : value;
  }
}

uint64_t load(MemoryModel &memory, uint32_t address, Element element) {
  uint64_t value = 0;
  memory.read(address, getElementBytes(element), &value);
  return element == ElementI8
             ? static_cast<uint32_t>(static_cast<int8_t>(value))
             : value;
}

void store(MemoryModel &memory, uint32_t address, Element element,
           uint64_t value) {
  if (element == ElementI8)
    value = std::clamp(static_cast<int32_t>(value), -128, 127);
  else if (element == ElementU8)
    value = std::clamp(static_cast<int32_t>(value), 0, 255);
  memory.write(address, getElementBytes(element), &value);
}

uint32_t getAddress(const VectorJob::Operand &operand, VectorJob::Loops point) {
  uint32_t address = operand.base;
  if (operand.mode.kind == KindIndex || !MemoryModel::isStream(address))
    for (size_t loop = 0; loop < point.size(); ++loop)
      address += point[loop] * operand.strides[loop];
  return address;
}

void runRow(const VectorJob &job, MemoryModel &memory, uint32_t plane,
            uint32_t row) {
  const auto &[a, b, c, d] = job.operands;
  VectorJob::Loops point{0, row, plane};
  auto get = [&](const VectorJob::Operand &operand) -> uint64_t {
    if (operand.mode.kind == KindScalar)
      return uint64_t{operand.strides[0]} << 32 | operand.base;
    uint32_t address = getAddress(operand, point);
    return operand.mode.kind == KindIndex
               ? address
               : load(memory, address, operand.mode.element);
  };
  auto put = [&](uint64_t value) {
    store(memory, getAddress(d, point), d.mode.element, value);
  };

  uint64_t total = job.control.reduce ? get(c) : 0;
  for (; point[0] < job.counts[0]; ++point[0]) {
    uint64_t x = get(a);
    uint64_t y = get(b);
    if (job.control.op == VecGather)
      put(load(memory, c.base + y * getElementBytes(c.mode.element),
               c.mode.element));
    else if (!job.control.reduce)
      put(apply(job.control, x, y, get(c)));
    else
      total =
          apply(job.control, x, job.control.op == VecFma ? y : total, total);
  }
  point[0] = 0;
  if (job.control.reduce)
    put(total);
}

} // namespace

uint32_t getElementBytes(Element element) {
  if (element == Element64)
    return 8;
  return element == Element32 ? 4 : 1;
}

void runVectorJob(const VectorJob &job, MemoryModel &memory) {
  for (uint32_t plane = 0; plane < job.counts[2]; ++plane)
    for (uint32_t row = 0; row < job.counts[1]; ++row)
      runRow(job, memory, plane, row);
}

} // namespace hilt::test
