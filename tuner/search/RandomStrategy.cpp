// Tries points at random, none of them twice.
#include "tuner/search/Designs.h"

namespace hilt {
namespace {

class RandomStrategy final : public Strategy {
public:
  explicit RandomStrategy(Designs designs) : designs(std::move(designs)) {}

  std::optional<uint64_t> getBudget() const override {
    return designs.getBudget();
  }

  std::optional<Job> propose() override {
    if (std::optional<Job> job = designs.takeJob(); job || !designs.hasRoom())
      return job;
    if (std::optional<Design> design =
            designs.drawNew(Sampler::Effort::Thorough))
      designs.add(*design);
    return designs.takeJob();
  }

private:
  Designs designs;
};

} // namespace

llvm::Expected<std::unique_ptr<Strategy>>
createRandomStrategy(const Problem &problem) {
  llvm::Expected<Designs> designs = Designs::create(problem);
  if (!designs)
    return designs.takeError();
  return std::make_unique<RandomStrategy>(std::move(*designs));
}

} // namespace hilt
