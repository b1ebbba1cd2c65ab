// Specifiers, attributes and declarators.
#include "kernel/host/parser.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

constexpr std::string_view arithmetic_words = "signed unsigned char short int long";
constexpr std::string_view storage_words = "typedef static extern inline register auto kernel";
constexpr std::string_view qualifier_words =
    "const volatile restrict global local constant private generic read_only write_only read_write";
// These change what a program means. Others are hints, or unknown to OpenCL's compilers too.
constexpr std::string_view uncovered_attributes =
    "vector_size mode cleanup endian address_space alias transparent_union";

// __global, __inline__ and __aligned__ are other spellings of the plain words.
std::string_view plain(std::string_view word) {
  if (!starts_with(word, "__")) return word;
  word.remove_prefix(2);
  if (word.size() > 2 && word.substr(word.size() - 2) == "__") word.remove_suffix(2);
  return word;
}

bool is_attribute(const Token& token) { return token == "__attribute__" || token == "__attribute"; }

CType integer_type(const std::vector<std::string_view>& words) {
  const auto has = [&](std::string_view word) {
    return std::count(words.begin(), words.end(), word);
  };
  if (has("long") > 1) return uncovered_type("`long long`");
  const size_t bytes = has("char") != 0 ? 1 : has("short") != 0 ? 2 : has("long") != 0 ? 8 : 4;
  return number_type(integer_scalar(bytes, has("unsigned") == 0));
}

}  // namespace

bool Parser::starts_type(size_t ahead) const {
  const Token& token = cursor_.peek(ahead);
  if (!token.is_word()) return false;
  if (const Symbol* symbol = find_name(token.text)) return symbol->named_type.has_value();
  const std::string_view word = plain(token.text);
  return one_of(word, arithmetic_words) || one_of(word, storage_words) ||
         one_of(word, qualifier_words) || one_of(word, "struct union enum typeof") ||
         is_attribute(token) || builtin_type(token.text);
}

bool Parser::qualifier(CType& type) {
  const std::string_view word = plain(cursor_.peek().text);
  if (!one_of(word, qualifier_words)) return false;
  cursor_.take();
  if (word == "const") type.is_const = true;
  if (word == "volatile") type.is_volatile = true;
  if (word == "global") type.space = Space::global;
  if (word == "local") type.space = Space::local;
  if (word == "constant") type.space = Space::constant;
  return true;
}

void Parser::attributes(Attributes& found) {
  while (is_attribute(cursor_.peek())) {
    cursor_.take();
    cursor_.expect("(");
    cursor_.expect("(");
    do {
      if (cursor_.peek().is_word()) attribute(found);
    } while (cursor_.accept(","));
    cursor_.expect(")");
    cursor_.expect(")");
  }
}

void Parser::attribute(Attributes& found) {
  const std::string_view name = plain(cursor_.take().text);
  const auto argument = [&](std::string_view before) {
    cursor_.expect(before);
    const int64_t number = constant_integer();
    if (number <= 0 || static_cast<size_t>(number) > max_object_bytes)
      reject("`", name, "` can't be ", number);
    return static_cast<size_t>(number);
  };
  const bool has_arguments = cursor_.peek() == "(";
  if (name == "aligned" && has_arguments) {
    const size_t bytes = argument("(");
    if ((bytes & (bytes - 1)) != 0) reject("an alignment must be a power of two");
    found.alignment = std::max(found.alignment, bytes);
  } else if (name == "ext_vector_type") {
    found.vector_lanes = argument("(");
  } else if (name == "reqd_work_group_size") {
    found.required_group = {argument("("), argument(","), argument(",")};
  } else {
    if (name == "aligned") found.alignment = max_cpp_alignment;
    if (name == "packed") found.is_packed = true;
    if (name == "overloadable") found.is_overloadable = true;
    if (one_of(name, uncovered_attributes)) found.uncovered = name;
    if (has_arguments) cursor_.skip_brackets();
    return;
  }
  cursor_.expect(")");
}

Parser::Specifiers Parser::specifiers() {
  const auto nesting = deeper();
  Specifiers found;
  CType qualifiers;
  std::optional<CType> named;
  std::vector<std::string_view> words;
  bool is_pipe = false;
  while (cursor_.peek().is_word()) {
    const std::string_view word = plain(cursor_.peek().text);
    if (qualifier(qualifiers)) continue;
    if (is_attribute(cursor_.peek())) {
      attributes(found.attributes);
    } else if (one_of(word, storage_words)) {
      cursor_.take();
      found.is_typedef = found.is_typedef || word == "typedef";
      found.is_kernel = found.is_kernel || word == "kernel";
      found.is_static = found.is_static || word == "static";
      found.is_extern = found.is_extern || word == "extern";
    } else if (!named && one_of(word, arithmetic_words)) {
      cursor_.take();
      words.push_back(word);
    } else if (!named && word == "double" && words.size() == 1 && words[0] == "long") {
      cursor_.take();
      named = uncovered_type("`long double`");
    } else {
      if (named || !words.empty()) break;
      if (find_name(word) == nullptr && cursor_.accept("pipe")) {
        is_pipe = true;
        continue;
      }
      named = named_type();
      if (!named) break;
    }
  }
  if (!named && words.empty()) {
    if (!cursor_.peek().is_word()) cursor_.fail_expecting("a type");
    const std::string_view word = cursor_.take().text;
    if (plain(word) == "asm") not_covered("inline assembly");
    reject("`", word, "` is not a type");
  }
  found.type = qualified(is_pipe ? uncovered_type("pipes")
                         : named ? *named
                                 : integer_type(words),
                         qualifiers);
  return found;
}

std::optional<CType> Parser::named_type() {
  const std::string_view word = cursor_.peek().text;
  if (cursor_.accept("struct") || cursor_.accept("union")) return record_type(word == "union");
  if (cursor_.accept("enum")) return enum_type();
  const Symbol* symbol = find_name(word);
  if (symbol == nullptr && plain(word) == "typeof") {
    cursor_.take();
    cursor_.expect("(");
    CType type = starts_type() ? type_name() : unevaluated(&Parser::expression);
    cursor_.expect(")");
    return type;
  }
  auto type = symbol != nullptr ? symbol->named_type : builtin_type(word);
  if (type) cursor_.take();
  return type;
}

CType Parser::record_type(bool is_union) {
  Attributes found;
  attributes(found);
  const std::string_view tag = cursor_.peek().is_word() ? cursor_.take().text : "";
  const bool has_members = cursor_.accept("{");
  if (tag.empty() && !has_members) cursor_.fail_expecting("`{`");
  const CType* known = has_members && scope().tags.count(tag) == 0 ? nullptr : find_tag(tag);
  CType type;
  if (known != nullptr) {
    type = *known;
    if (type.record == nullptr || type.record->is_union != is_union)
      reject("`", tag, "` is another kind of tag");
  } else {
    type.kind = Kind::record;
    type.record = &records_.emplace_back();
    type.record->name = concat(is_union ? "union" : "struct", tag.empty() ? "" : " ", tag);
    type.record->is_union = is_union;
    if (!tag.empty()) scope().tags[tag] = type;
  }
  if (!has_members) return type;
  Record& record = *type.record;
  members(record);
  if (record.is_complete) reject(record.name, " is defined twice");
  attributes(found);
  if (dialect_.has_pragma_pack)
    record.uncovered =
        "structs in a program with `#pragma pack` (__attribute__((packed)) does work)";
  record.lay_out(found.is_packed, found.alignment);
  return type;
}

void Parser::members(Record& record) {
  while (!cursor_.accept("}")) {
    if (cursor_.accept(";")) continue;
    const bool may_be_anonymous =
        one_of(cursor_.peek().text, "struct union") && !cursor_.peek(1).is_word();
    const Specifiers shared = specifiers();
    if (cursor_.accept(";")) {
      if (may_be_anonymous) record.members.push_back({"", shared.type, false, 0, 0});
      continue;
    }
    do {
      const Declarator member = declarator(shared);
      if (cursor_.peek() == ":") reject("OpenCL has no bit-fields");
      if (member.name.empty() || member.is_function) cursor_.fail_expecting("a member");
      record.members.push_back(
          {member.name, member.type, member.attributes.is_packed, member.attributes.alignment, 0});
    } while (cursor_.accept(","));
    if (cursor_.peek() != "}") cursor_.expect(";");
  }
}

CType Parser::enum_type() {
  Attributes found;
  attributes(found);
  const std::string_view tag = cursor_.peek().is_word() ? cursor_.take().text : "";
  if (!cursor_.accept("{")) {
    const CType* known = find_tag(tag);
    if (known == nullptr || known->record != nullptr) reject("there is no enum `", tag, "`");
    return *known;
  }
  int64_t least = 0;
  int64_t most = 0;
  for (Value value = integer_constant(Scalar::i64, UINT64_MAX); !cursor_.accept("}");) {
    const std::string_view name = cursor_.take_name();
    value = integer_constant(Scalar::i64, cursor_.accept("=")
                                              ? static_cast<uint64_t>(constant_integer())
                                              : value.bits[0] + 1);
    const int64_t number = value.integer();
    least = std::min(least, number);
    most = std::max(most, number);
    const Scalar scalar = number < INT32_MIN || number > UINT32_MAX ? Scalar::i64
                          : number > INT32_MAX                      ? Scalar::u32
                                                                    : Scalar::i32;
    add_name(name, {{}, nullptr, convert_lanes(value, scalar), nullptr});
    if (cursor_.peek() != "}") cursor_.expect(",");
  }
  attributes(found);
  // As in OpenCL's compilers, it is unsigned unless it needs a sign.
  const bool is_wide = least < INT32_MIN || most > (least < 0 ? INT32_MAX : int64_t{UINT32_MAX});
  CType type = found.is_packed ? uncovered_type("packed enums")
                               : number_type(integer_scalar(is_wide ? 8 : 4, least < 0));
  if (!tag.empty()) scope().tags[tag] = type;
  return type;
}

Declarator Parser::declarator(const Specifiers& specifiers) {
  Declarator declared;
  declared.type = specifiers.type;
  declared.attributes = specifiers.attributes;
  derive(declared);
  attributes(declared.attributes);
  const Attributes& found = declared.attributes;
  CType& type = declared.type;
  if (found.vector_lanes != 0) {
    const auto vector = builtin_type(concat(describe(type), found.vector_lanes));
    type = vector && !type.is_vector() ? qualified(*vector, type)
                                       : uncovered_type("this `ext_vector_type`");
  }
  if (!found.uncovered.empty() && !declared.is_function) type = uncovered_type(found.uncovered);
  type.stated_alignment = std::max(type.stated_alignment, found.alignment);
  return declared;
}

void Parser::derive(Declarator& declarator) {
  const auto nesting = deeper();
  attributes(declarator.attributes);
  while (cursor_.accept("*")) {
    declarator.type = pointer_to(declarator.type);
    do {
      attributes(declarator.attributes);
    } while (qualifier(declarator.type));
  }
  if (cursor_.peek() == "(" && !starts_type(1) && cursor_.peek(1) != ")") {
    // In `(*rows)[4]`, what follows the bracket applies before what is in it.
    const size_t inside = cursor_.position() + 1;
    cursor_.skip_brackets();
    if (cursor_.peek() == "(") not_covered("function pointers or blocks");
    declarator.type = array_suffixes(declarator.type);
    const size_t after = cursor_.position();
    cursor_.move_to(inside);
    derive(declarator);
    cursor_.expect(")");
    cursor_.move_to(after);
    return;
  }
  if (cursor_.peek().is_word()) declarator.name = cursor_.take().text;
  if (!declarator.name.empty() && cursor_.accept("(")) {
    declarator.is_function = true;
    declarator.parameters = parameters();
  } else {
    declarator.type = array_suffixes(declarator.type);
  }
}

CType Parser::array_suffixes(const CType& element) {
  if (!cursor_.accept("[")) return element;
  const auto nesting = deeper();
  for (CType ignored; qualifier(ignored) || cursor_.accept("static");) continue;
  const bool has_count = cursor_.peek() != "]";
  const int64_t count = has_count ? constant_integer() : 0;
  if (count < 0) reject("an array can't have ", count, " elements");
  cursor_.expect("]");
  const CType inner = array_suffixes(element);
  if (has_count && count == 0) return uncovered_type("arrays of no elements");
  return array_of(inner, static_cast<size_t>(count));
}

std::vector<Declarator> Parser::parameters() {
  std::vector<Declarator> list;
  if (cursor_.peek() == "void" && cursor_.peek(1) == ")") cursor_.take();
  if (cursor_.accept(")")) return list;
  do {
    if (cursor_.accept("...")) {
      list.emplace_back().type = uncovered_type("functions with `...`");
      break;
    }
    Declarator& parameter = list.emplace_back(declarator(specifiers()));
    if (parameter.is_function) reject("OpenCL has no function pointers");
    if (parameter.type.is(Kind::array)) parameter.type = pointer_to(*parameter.type.target);
  } while (cursor_.accept(","));
  cursor_.expect(")");
  return list;
}

CType Parser::type_name() {
  const Declarator declared = declarator(specifiers());
  if (!declared.name.empty()) reject("expected `)` before `", declared.name, "`");
  return declared.type;
}

}  // namespace anygpu::host
