#include "kernel/host/swizzle.h"

#include "kernel/element.h"
#include "kernel/host/refusal.h"
#include "kernel/lexer.h"

namespace anygpu::host {

std::vector<size_t> swizzle_lanes(std::string_view name, size_t width) {
  std::vector<size_t> lanes;
  if (one_of(name, "lo hi even odd")) {
    const size_t half = (width + 1) / 2;
    for (size_t i = 0; i < half; ++i) {
      lanes.push_back(name == "lo"     ? i
                      : name == "hi"   ? half + i
                      : name == "even" ? 2 * i
                                       : 2 * i + 1);
    }
    return lanes;
  }
  const bool is_numbered = name[0] == 's' || name[0] == 'S';
  const std::string_view letters = is_numbered      ? "0123456789abcdef"
                                   : name[0] >= 'w' ? "xyzw"
                                                    : "rgba";
  bool is_valid = true;
  for (const char letter : name.substr(is_numbered ? 1 : 0)) {
    const bool is_capital = is_numbered && letter >= 'A' && letter <= 'F';
    lanes.push_back(letters.find(is_capital ? static_cast<char>(letter - 'A' + 'a') : letter));
    is_valid = is_valid && lanes.back() < width;
  }
  if (!is_valid || (lanes.size() != 1 && !builtin_element(concat("int", lanes.size())))) {
    reject("a vector of ", width, " has no component `", name, "`");
  }
  return lanes;
}

}  // namespace anygpu::host
