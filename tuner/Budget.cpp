#include "tuner/Budget.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <ctime>

namespace hilt {

using namespace std::chrono;

llvm::Expected<ClockTime> ClockTime::parse(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.trim().split(parts, ':');
  if (parts.size() == 2)
    parts.push_back("00");
  auto read = [&](size_t part, int end, int &out) {
    return llvm::all_of(parts[part], llvm::isDigit) &&
           !parts[part].getAsInteger(10, out) && out < end;
  };
  ClockTime time;
  if (parts.size() == 3 && read(0, 24, time.hour) && read(1, 60, time.minute) &&
      read(2, 60, time.second))
    return time;
  return fail(Status::Invalid,
              "expected a time of day from 00:00 to 23:59, found '{0}'", text);
}

system_clock::time_point
ClockTime::getNext(system_clock::time_point now) const {
  const std::time_t stamp = system_clock::to_time_t(now);
  // A day need not have 24 hours, so mktime() counts them.
  for (int day = 0;; ++day) {
    std::tm local{};
    localtime_r(&stamp, &local);
    local.tm_mday += day;
    local.tm_hour = hour;
    local.tm_min = minute;
    local.tm_sec = second;
    local.tm_isdst = -1;
    if (const auto next = system_clock::from_time_t(std::mktime(&local));
        next > now)
      return next;
  }
}

llvm::Expected<milliseconds> parseDuration(llvm::StringRef text) {
  duration<double> sum{0};
  llvm::StringRef rest = text.trim();
  while (!rest.empty()) {
    const llvm::StringRef number =
        rest.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
    const llvm::StringRef after = rest.drop_front(number.size()).ltrim();
    const llvm::StringRef name = after.take_while(llvm::isAlpha);
    const seconds unit = llvm::StringSwitch<seconds>(name)
                             .Case("s", 1s)
                             .Cases({"m", "min"}, 1min)
                             .Case("h", 1h)
                             .Case("d", 24h)
                             .Default(0s);
    double count = 0;
    if (unit == 0s || number.getAsDouble(count))
      break;
    sum += count * unit;
    rest = after.drop_front(name.size()).ltrim();
  }
  if (!rest.empty() || sum < 1ms || sum > years(1))
    return fail(Status::Invalid,
                "expected a duration such as 90s, 45m or 1h30m, above 0 and of "
                "at most a year, found '{0}'",
                text);
  return round<milliseconds>(sum);
}

std::optional<steady_clock::time_point> Budget::getDeadline() const {
  if (!isTimed())
    return std::nullopt;
  milliseconds left = duration.value_or(milliseconds::max());
  if (const auto now = system_clock::now(); until)
    left = std::min(left, ceil<milliseconds>(until->getNext(now) - now));
  return steady_clock::now() + left;
}

} // namespace hilt
