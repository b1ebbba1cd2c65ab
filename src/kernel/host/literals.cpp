#include "kernel/host/literals.h"

#include <cerrno>
#include <cstdlib>

#include "kernel/host/refusal.h"

namespace anygpu::host {
namespace {

constexpr size_t npos = std::string_view::npos;

Value floating_literal(const std::string& text, Scalar unsuffixed) {
  char* end = nullptr;
  const double wide = std::strtod(text.c_str(), &end);
  const std::string_view suffix(end);
  if (one_of(suffix, "h H")) not_covered("`half` literals");
  if (one_of(suffix, "l L")) not_covered("`long double` literals");
  if (!suffix.empty() && !one_of(suffix, "f F")) reject("'", text, "' is not a number");
  if (suffix.empty() && unsuffixed == Scalar::f64) return floating_constant(Scalar::f64, wide);
  return floating_constant(Scalar::f32, suffix.empty() ? wide : std::strtof(text.c_str(), nullptr));
}

Value integer_literal(const std::string& text) {
  const bool is_binary = one_of(std::string_view(text).substr(0, 2), "0b 0B");
  char* end = nullptr;
  errno = 0;
  const uint64_t bits = std::strtoull(text.c_str() + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
  const std::string_view suffix(end);
  if (errno != 0) reject(text, " is too large for any integer type");
  if (suffix.size() > 3 || suffix.find_first_not_of("uUlL") != npos)
    reject("'", text, "' is not a number");
  const bool is_unsigned = suffix.find_first_of("uU") != npos;
  const bool is_long = suffix.find_first_of("lL") != npos;
  for (const Scalar scalar : {Scalar::i32, Scalar::u32, Scalar::i64}) {
    const ScalarFacts& type = facts(scalar);
    const bool allowed = type.is_signed ? !is_unsigned : is_unsigned || text[0] == '0';
    if (allowed && (type.bytes == 8 || !is_long) && bits >> type.digits == 0) {
      return integer_constant(scalar, bits);
    }
  }
  return integer_constant(Scalar::u64, bits);
}

// Takes up to `most` digits from the front of `rest`.
char take_code(std::string_view& rest, std::string_view digits, int base, size_t most) {
  const std::string number(rest.substr(0, std::min(rest.find_first_not_of(digits), most)));
  rest.remove_prefix(number.size());
  return static_cast<char>(std::strtoul(number.c_str(), nullptr, base));
}

}  // namespace

Value number_literal(std::string_view text, Scalar unsuffixed) {
  const bool is_hexadecimal = one_of(text.substr(0, 2), "0x 0X");
  if (text.find_first_of(is_hexadecimal ? ".pP" : ".eE") != npos) {
    return floating_literal(std::string(text), unsuffixed);
  }
  Value value = integer_literal(std::string(text));
  if (text.find_first_of("lL") != text.find_last_of("lL"))
    value.long_long_bits = bits_needed(value);
  return value;
}

Value character_literal(std::string_view text) {
  const std::string bytes = unescape(text);
  if (bytes.empty()) reject("a character constant can't be empty");
  uint64_t bits = 0;
  for (const char byte : bytes) bits = bits << 8U | static_cast<uint8_t>(byte);
  return convert(integer_constant(bytes.size() == 1 ? Scalar::i8 : Scalar::i32, bits),
                 number_type(Scalar::i32));
}

Value text_object(std::string_view bytes) {
  CType character = number_type(Scalar::i8);
  character.space = Space::constant;
  return object_at(array_of(character, bytes.size() + 1), "address(" + quote(bytes) + ")");
}

std::string unescape(std::string_view text) {
  constexpr std::string_view letters = "abefnrtv";
  constexpr std::string_view meanings = "\a\b\x1B\f\n\r\t\v";
  constexpr std::string_view octal = "01234567";
  std::string bytes;
  for (std::string_view rest = text.substr(1, text.size() - 2); !rest.empty();) {
    const bool escaped = rest[0] == '\\' && rest.size() > 1;
    if (escaped) rest.remove_prefix(1);
    const char first = rest[0];
    if (escaped && octal.find(first) != npos) {
      bytes += take_code(rest, octal, 8, 3);
      continue;
    }
    rest.remove_prefix(1);
    if (escaped && (first == 'u' || first == 'U')) not_covered("\\u escapes");
    if (escaped && first == 'x') {
      bytes += take_code(rest, "0123456789abcdefABCDEF", 16, npos);
    } else {
      bytes += escaped && letters.find(first) != npos ? meanings[letters.find(first)] : first;
    }
  }
  return bytes;
}

std::string quote(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    if (byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '?') {
      text += c;
      continue;
    }
    text += '\\';
    for (const unsigned shift : {6U, 3U, 0U})
      text += static_cast<char>('0' + ((byte >> shift) & 7U));
  }
  return text + '"';
}

}  // namespace anygpu::host
