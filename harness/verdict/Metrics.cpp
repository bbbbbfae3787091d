#include "harness/verdict/Metrics.h"

#include "harness/tensors/Elements.h"
#include "harness/tensors/Entries.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <limits>

namespace hilt {

namespace json = llvm::json;

json::Value toJSON(const Metrics &metrics) {
  return json::Object{{"quantized", metrics.quantized},
                      {"adc_clipped", metrics.adcClipped},
                      {"max_abs_error", metrics.maxAbsError},
                      {"relative_rms_error", metrics.relativeRmsError},
                      {"top1_agreement", metrics.top1Agreement}};
}

bool fromJSON(const json::Value &value, Metrics &metrics, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("quantized", metrics.quantized) &&
         object.map("adc_clipped", metrics.adcClipped) &&
         object.map("max_abs_error", metrics.maxAbsError) &&
         object.map("relative_rms_error", metrics.relativeRmsError) &&
         object.map("top1_agreement", metrics.top1Agreement);
}

constexpr long double Infinity = std::numeric_limits<long double>::infinity();

static long double getError(long double got, long double wanted) {
  if (got == wanted || (std::isnan(got) && std::isnan(wanted)))
    return 0;
  return std::isnan(got - wanted) ? Infinity : std::abs(got - wanted);
}

/// The first of the greatest elements.
static int64_t findGreatest(const Tensor &tensor, int64_t first,
                            int64_t count) {
  int64_t greatest = first;
  for (int64_t i = first + 1; i < first + count; ++i)
    if (getNumber(tensor, i) > getNumber(tensor, greatest))
      greatest = i;
  return greatest;
}

void ErrorMeter::add(const KernelOutputs &got, const KernelOutputs &baseline,
                     llvm::ArrayRef<Tensor> inputs) {
  for (auto [argument, wanted, input] :
       llvm::zip(got.arguments, baseline.arguments, inputs))
    if (argument != input || wanted != input)
      add(argument, wanted);
  for (auto [result, wanted] : llvm::zip(got.results, baseline.results))
    add(result, wanted);
}

void ErrorMeter::add(const Tensor &got, const Tensor &baseline) {
  if (got.type != baseline.type || got.isSparse() != baseline.isSparse()) {
    largestError = errorSquares = Infinity;
    return;
  }
  if (!areAligned(got, baseline))
    return add(align(got, {&baseline}), align(baseline, {&got}));
  const int64_t count = baseline.getNumValues();
  for (int64_t i = 0; i < count; ++i) {
    long double wanted = getNumber(baseline, i);
    long double error = getError(getNumber(got, i), wanted);
    largestError = std::max(largestError, error);
    errorSquares += error * error;
    if (std::isfinite(wanted))
      baselineSquares += wanted * wanted;
  }

  const int64_t width =
      got.type.shape.empty() || got.isSparse() ? 1 : got.type.shape.back();
  for (int64_t first = 0; width > 1 && first < count; first += width) {
    ++numRows;
    if (findGreatest(got, first, width) == findGreatest(baseline, first, width))
      ++numAgreeing;
  }
}

Metrics ErrorMeter::getMetrics() const {
  auto saturate = [](long double value) {
    return static_cast<double>(
        std::min<long double>(value, std::numeric_limits<double>::max()));
  };
  Metrics metrics{.maxAbsError = saturate(largestError)};
  if (errorSquares > 0)
    metrics.relativeRmsError =
        saturate(std::sqrt(errorSquares / baselineSquares));
  if (numRows > 0)
    metrics.top1Agreement =
        static_cast<double>(numAgreeing) / static_cast<double>(numRows);
  return metrics;
}

} // namespace hilt
