// Initializers, and the literals of strings, vectors and structs. Each is flattened to a list of
// values with their offsets in the object.
#include <functional>

#include "kernel/host/parser.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

// With more constants than this, a variable is copied from a table and not set one by one.
constexpr size_t max_stored_constants = 16;

size_t part_count(const CType& type) {
  if (type.is(Kind::record)) return type.record->members.size();
  if (type.is(Kind::array)) return type.count == 0 ? SIZE_MAX : type.count;
  return type.lanes;
}

std::pair<CType, size_t> part_and_offset(const CType& type, size_t index) {
  if (index >= part_count(type)) reject("too many initializers for ", describe(type));
  if (type.is(Kind::record)) {
    const Member& member = type.record->members[index];
    size_of(member.type);  // A flexible array has no room.
    return {member.type, member.offset};
  }
  const CType element = type.is(Kind::array) ? *type.target : number_type(type.scalar);
  return {element, index * size_of(element)};
}

}  // namespace

// Completes `type` if it is an array of unknown length.
std::vector<Parser::Piece> Parser::initializer(CType& type) {
  std::vector<Piece> pieces;
  fill(type, 0, pieces);
  return pieces;
}

void Parser::fill(CType& type, size_t offset, std::vector<Piece>& pieces) {
  const auto nesting = deeper();
  if (fill_with_string(type, offset, pieces)) return;
  if (!cursor_.accept("{")) {
    pieces.push_back({offset, convert(operand(assignment()), type)});
  } else if (type.is_vector()) {
    pieces.push_back({offset, routine_->hold(vector_literal(type, "}"))});
  } else if (type.is_aggregate()) {
    fill_braces(type, offset, pieces);
  } else if (cursor_.accept("}")) {
    pieces.push_back({offset, convert(integer_constant(Scalar::i32, 0), type)});
  } else {
    fill(type, offset, pieces);
    pieces.back().value = routine_->hold(pieces.back().value);
    cursor_.accept(",");
    cursor_.expect("}");
  }
}

// `path` goes from the object in the braces down to the part that is next, since inner braces may
// be left out and a designator may lead anywhere.
void Parser::fill_braces(CType& type, size_t offset, std::vector<Piece>& pieces) {
  if (type.is(Kind::record)) size_of(type);
  std::vector<Filling> path = {{type, offset, 0}};
  const auto next_part = [&] {
    const auto [part, start] = part_and_offset(path.back().type, path.back().next);

    return Filling{part, path.back().offset + start, 0};
  };
  size_t used = 0;
  while (!cursor_.accept("}")) {
    const bool is_designated = cursor_.peek() == "." || cursor_.peek() == "[";
    if (is_designated) designate(path);
    used = std::max(used, path[0].next + 1);
    std::optional<Value> value;
    for (Filling part = next_part();; part = next_part()) {
      if (!value && cursor_.peek() == "{") {
        // These braces replace all that an earlier initializer put there.
        const auto is_inside = [&](const Piece& piece) {
          return piece.offset - part.offset < size_of(part.type);
        };
        if (is_designated && !pieces.empty() && pieces.back().offset >= part.offset) {
          pieces.erase(std::remove_if(pieces.begin(), pieces.end(), is_inside), pieces.end());
        }
        fill(part.type, part.offset, pieces);
        break;
      }
      if (!value && fill_with_string(part.type, part.offset, pieces)) break;
      const bool may_hold_text =
          part.type.is_aggregate() && cursor_.peek().kind == Token::Kind::string;
      if (!value && !may_hold_text) value = routine_->hold(operand(assignment()));
      if (value && (!(part.type.is_aggregate() || part.type.is_vector()) ||
                    same_type(part.type, value->type))) {
        pieces.push_back({part.offset, convert(*value, part.type)});
        break;
      }
      path.push_back(part);
    }
    for (;; path.pop_back()) {
      Filling& filling = path.back();
      const bool is_union = filling.type.is(Kind::record) && filling.type.record->is_union;
      filling.next = is_union ? part_count(filling.type) : filling.next + 1;
      if (path.size() == 1 || filling.next < part_count(filling.type)) break;
    }
    if (cursor_.peek() != "}") cursor_.expect(",");
  }
  if (type.is(Kind::array) && type.count == 0) type = array_of(*type.target, used);
}

void Parser::designate(std::vector<Filling>& path) {
  path.resize(1);
  bool is_first = true;
  const auto descend = [&] {
    if (std::exchange(is_first, false)) return;
    const auto [part, start] = part_and_offset(path.back().type, path.back().next);
    path.push_back({part, path.back().offset + start, 0});
  };
  while (!cursor_.accept("=")) {
    descend();
    const CType type = path.back().type;
    if (type.is(Kind::array) && cursor_.accept("[")) {
      path.back().next = static_cast<size_t>(constant_integer());
      if (cursor_.peek() == "...") not_covered("ranges in designators");
      cursor_.expect("]");
    } else if (type.is(Kind::record) && cursor_.accept(".")) {
      const std::string_view name = cursor_.take_name();
      const std::vector<size_t> indices = type.record->path_to(name);
      if (indices.empty()) reject(describe(type), " has no member `", name, "`");
      for (size_t i = 0; i < indices.size(); ++i) {
        if (i > 0) descend();
        path.back().next = indices[i];
      }
    } else {
      cursor_.fail_expecting("`=`");
    }
  }
}

bool Parser::fill_with_string(CType& type, size_t offset, std::vector<Piece>& pieces) {
  const bool is_braced = cursor_.peek() == "{";
  if (!type.is(Kind::array) || !type.target->is_integer() || size_of(*type.target) != 1 ||
      cursor_.peek(is_braced ? 1 : 0).kind != Token::Kind::string) {
    return false;
  }
  if (is_braced) cursor_.take();
  const std::string bytes = string_bytes();
  if (is_braced) cursor_.expect("}");
  if (type.count == 0) type = array_of(*type.target, bytes.size() + 1);
  for (size_t i = 0; i < std::min(bytes.size(), type.count); ++i) {
    pieces.push_back({offset + i, integer_constant(Scalar::u8, static_cast<uint8_t>(bytes[i]))});
  }
  return true;
}

// In braces, lanes that are left out are zero. In round brackets, one scalar fills them all.
Value Parser::vector_literal(const CType& type, std::string_view close) {
  const Values parts = argument_list(close);
  if (close == ")" && parts.size() == 1) return cast(parts[0], type);
  const CType lane = number_type(type.scalar);
  Values lanes;
  for (const Value& part : parts) {
    if (!part.type.is_vector()) {
      lanes.push_back(convert(part, lane));
      continue;
    }
    if (part.type.scalar != type.scalar)
      reject(describe(part.type), " can't be part of ", describe(type));
    const Value whole = routine_->hold(part);
    for (size_t i = 0; i < part.type.lanes; ++i) lanes.push_back(lanes_of(whole, {i}));
  }
  while (close == "}" && lanes.size() < type.lanes)
    lanes.push_back(convert(integer_constant(Scalar::i32, 0), lane));
  if (lanes.size() != type.lanes)
    reject(describe(type), " needs ", type.lanes, " values, not ", lanes.size());
  return vector_of(unqualified(type), lanes);
}

Value Parser::compound_literal(CType type) {
  const std::vector<Piece> pieces = initializer(type);
  if (in_constant_ && type.is(Kind::array)) not_covered("an array literal in a constant");
  if (in_constant_ && !type.is_aggregate()) return pieces[0].value;
  Value object = routine_->declare(type);
  initialize(object, pieces);
  return object;
}

void Parser::initialize(const Value& object, const std::vector<Piece>& pieces) {
  if (pieces.size() == 1 && same_type(pieces[0].value.type, object.type)) {
    routine_->store(object, pieces[0].value);
    return;
  }
  const auto is_constant = [](const Piece& piece) { return piece.value.is_constant(); };
  const auto in_order = [](const Piece& a, const Piece& b) { return a.offset < b.offset; };
  const bool uses_table =
      static_cast<size_t>(std::count_if(pieces.begin(), pieces.end(), is_constant)) >
          max_stored_constants &&
      std::adjacent_find(pieces.begin(), pieces.end(), std::not_fn(in_order)) == pieces.end();
  const std::string block = cpp_name(object.type);
  routine_->store(object, computed(object.type,
                                   uses_table ? concat("load<", block, ">(",
                                                       bake(object.type, pieces, true).address, ")")
                                              : block + "{}"));
  for (const Piece& piece : pieces) {
    if (!uses_table || !is_constant(piece))
      routine_->store(part_of(object, piece.value.type, piece.offset), piece.value);
  }
}

// Defines an object that holds the constant pieces, and zeros elsewhere.
Value Parser::bake(const CType& type, const std::vector<Piece>& pieces, bool is_final) {
  std::vector<uint32_t> words(round_up(size_of(type), sizeof(uint32_t)) / sizeof(uint32_t));
  for (const Piece& piece : pieces)
    write_bytes(piece.value, reinterpret_cast<char*>(words.data()) + piece.offset);
  const std::string name = concat("constant_", names_made_++);
  output_ += concat("alignas(", max_cpp_alignment, ") ANYGPU_UNUSED ", is_final ? "const " : "",
                    "u32 ", name, "[", words.size(), "] = {");
  while (!words.empty() && words.back() == 0) words.pop_back();
  for (size_t i = 0; i < words.size(); ++i)
    output_ += std::to_string(words[i]) + (i % 16 == 15 ? "U,\n" : "U,");
  output_ += "};\n";
  return object_at(type, "address(" + name + ")");
}

std::string Parser::string_bytes() {
  std::string bytes;
  while (cursor_.peek().kind == Token::Kind::string) bytes += unescape(cursor_.take().text);
  return bytes;
}

}  // namespace anygpu::host
