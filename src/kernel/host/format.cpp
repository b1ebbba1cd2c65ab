#include "kernel/host/format.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>

namespace anygpu::host {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr size_t max_width_digits = 4;

// %[flags][width][.precision][vN][length]letter
struct Conversion {
  std::string start;  // up to the precision, as C has it
  int lanes = 1;
  size_t integer_bytes = 4;
  char letter = 0;
};

std::string_view take_all(std::string_view& rest, std::string_view characters) {
  const std::string_view run = rest.substr(0, rest.find_first_not_of(characters));
  rest.remove_prefix(run.size());
  return run;
}

std::optional<Conversion> take_conversion(std::string_view& rest) {
  const std::string_view flags = take_all(rest, "-+ #0");
  const std::string_view width = take_all(rest, digits);
  const std::string_view point = take_all(rest, ".");
  const std::string_view precision = take_all(rest, digits);
  const bool is_vector = !take_all(rest, "v").empty();
  const std::string_view lanes = take_all(rest, digits);
  const std::string_view length = take_all(rest, "hlz");
  if (rest.empty() || point.size() > 1 || is_vector == lanes.empty() ||
      std::max({width.size(), precision.size(), lanes.size()}) > max_width_digits)
    return std::nullopt;
  Conversion conversion;
  conversion.start.append("%").append(flags).append(width).append(point).append(precision);
  if (is_vector) conversion.lanes = std::stoi(std::string(lanes));
  conversion.integer_bytes = length == "hh"                     ? 1
                             : length == "h"                    ? 2
                             : length.empty() || length == "hl" ? 4
                                                                : 8;
  conversion.letter = rest[0];
  rest.remove_prefix(1);
  return conversion;
}

template <class T>
void append(std::string& text, const std::string& format, T value) {
  const int size = std::snprintf(nullptr, 0, format.c_str(), value);
  if (size <= 0) return;
  const size_t start = text.size();
  text.resize(start + static_cast<size_t>(size));
  std::snprintf(&text[start], static_cast<size_t>(size) + 1, format.c_str(), value);
}

template <class T>
T read_bytes(const char* data, size_t bytes = sizeof(T)) {
  T value = 0;
  std::memcpy(&value, data, bytes);
  return value;
}

uint64_t extended(uint64_t bits, size_t bytes, bool is_signed) {
  const size_t spare = 64 - 8 * bytes;
  bits <<= spare;
  return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(bits) >> spare) : bits >> spare;
}

bool append_lane(std::string& text, const Conversion& conversion, const anygpu_host_value& value,
                 size_t lane) {
  const auto is = [&](std::string_view letters) {
    return letters.find(conversion.letter) != std::string_view::npos;
  };
  const auto bytes = static_cast<size_t>(value.lane_bytes);
  const char* data = static_cast<const char*>(value.data) + lane * bytes;
  const std::string format = conversion.start + conversion.letter;
  if (value.kind == ANYGPU_HOST_STRING) {
    if (is("s")) append(text, format, data == nullptr ? "(null)" : data);
    return is("s");
  }
  if (value.kind == ANYGPU_HOST_FLOATING) {
    if (is("aAeEfFgG"))
      append(text, format, bytes == 4 ? read_bytes<float>(data) : read_bytes<double>(data));
    return is("aAeEfFgG");
  }
  const uint64_t given =
      extended(read_bytes<uint64_t>(data, bytes), bytes, value.kind == ANYGPU_HOST_SIGNED);
  const uint64_t bits = extended(given, conversion.integer_bytes, is("di"));
  if (is("diouxX"))
    append(text, conversion.start + "ll" + conversion.letter, static_cast<long long>(bits));
  if (is("c")) append(text, format, static_cast<int>(bits));
  if (is("p")) append(text, "0x%llx", static_cast<long long>(given));
  return is("diouxXcp");
}

}  // namespace

std::optional<std::string> format_text(std::string_view format, const anygpu_host_value* values,
                                       size_t count) {
  std::string text;
  for (size_t used = 0;;) {
    const size_t percent = format.find('%');
    text += format.substr(0, percent);
    if (percent == std::string_view::npos) return text;
    format.remove_prefix(percent + 1);
    const auto conversion = take_conversion(format);
    if (conversion && conversion->letter == '%') {
      text += '%';
      continue;
    }
    if (!conversion || used == count || values[used].lanes != conversion->lanes)
      return std::nullopt;
    for (int lane = 0; lane < conversion->lanes; ++lane) {
      if (lane > 0) text += ',';
      if (!append_lane(text, *conversion, values[used], static_cast<size_t>(lane)))
        return std::nullopt;
    }
    ++used;
  }
}

}  // namespace anygpu::host
