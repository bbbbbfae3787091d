#include "cli/doctor/Finding.h"

#include "compiler/Support/Text.h"

namespace hilt {

llvm::StringRef toString(Health health) {
  if (health == Health::Ok)
    return "ok";
  return health == Health::Warning ? "warning" : "failed";
}

Finding Finding::of(llvm::StringRef subject,
                    llvm::Expected<std::string> outcome, Health ifBad,
                    const llvm::Twine &remedy) {
  if (outcome)
    return {.subject = subject.str(), .detail = *outcome};
  return {.subject = subject.str(),
          .health = ifBad,
          .detail = llvm::toString(outcome.takeError()),
          .remedy = remedy.str()};
}

llvm::json::Value toJSON(const Finding &finding) {
  return llvm::json::Object{{"name", finding.subject},
                            {"status", toString(finding.health)},
                            {"detail", toUtf8(finding.detail)},
                            {"remedy", toUtf8(finding.remedy)}};
}

} // namespace hilt
