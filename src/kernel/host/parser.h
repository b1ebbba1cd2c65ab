// Parses OpenCL C, checks its types and writes C++, all in one pass. The parse_*.cpp files hold
// its parts. The top level is read first, then each function's body, callees before callers.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <unordered_map>
#include <utility>

#include "kernel/host/routine.h"

namespace anygpu::host {

struct Attributes {
  bool is_packed = false;
  bool is_overloadable = false;
  size_t alignment = 0;
  size_t vector_lanes = 0;
  std::array<size_t, 3> required_group{};
  std::string_view uncovered;
};

struct Declarator {
  std::string_view name;
  CType type;  // a function's result
  bool is_function = false;
  std::vector<Declarator> parameters;
  Attributes attributes;
};

struct Definition {
  enum class State : uint8_t { declared, defined, in_progress, finished };

  Declarator declarator;
  State state = State::declared;
  bool is_kernel = false;
  size_t body_position = 0;
  // Once finished: why the host can't run it, or else the rest.
  std::string unsupported;
  Callee callee;
  size_t text_bytes = 0;
  size_t local_bytes = 0;
  std::vector<size_t> parameter_sizes;
};

struct Dialect {
  Scalar floating_literal = Scalar::f64;
  bool has_pragma_pack = false;
};

class Parser {
 public:
  Parser(const Source& source, const Tokens& tokens, const Dialect& dialect);

  // Gives the C++ for the program's constants and functions.
  std::string run();
  const std::deque<Definition>& definitions() const { return definitions_; }

 private:
  struct Symbol {
    std::optional<CType> named_type;  // a typedef
    Definition* function = nullptr;
    Value value;
    const Routine* owner = nullptr;  // of a private or local variable
  };
  struct Scope {
    std::unordered_map<std::string_view, Symbol> names;
    std::unordered_map<std::string_view, CType> tags;
  };
  struct Specifiers {
    CType type;
    bool is_typedef = false;
    bool is_kernel = false;
    bool is_static = false;
    bool is_extern = false;
    Attributes attributes;
  };
  struct Switch {
    CType type;
    std::map<uint64_t, std::string> cases;  // value -> the C++ that jumps to it
    std::string otherwise;
  };
  struct Label {
    std::string name;
    bool is_placed = false;
  };
  // Where a function's body has got to.
  struct Body {
    Definition* definition = nullptr;  // null at the top level
    std::deque<Scope> scopes;
    std::map<std::string_view, Label> labels;
    std::string break_label;
    std::string continue_label;
    Switch* nearest_switch = nullptr;
  };
  // One scalar, vector or whole struct of an initializer.
  struct Piece {
    size_t offset;
    Value value;
  };
  // An aggregate or vector that an initializer is filling.
  struct Filling {
    CType type;
    size_t offset = 0;
    size_t next = 0;
  };
  // An expression, with the statements that must run before it.
  struct Deferred {
    std::string statements;
    Value value;
  };

  // Gives a member another value until the end of a C++ scope.
  template <class T>
  class Override {
   public:
    Override(T& target, T value)
        : target_(target), saved_(std::exchange(target, std::move(value))) {}
    ~Override() { target_ = std::move(saved_); }
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;

   private:
    T& target_;
    T saved_;
  };

  // parser.cpp
  Override<int> deeper();
  Scope& scope() { return body_->scopes.empty() ? file_scope_ : body_->scopes.back(); }
  const Symbol* find_name(std::string_view name) const;
  CType* find_tag(std::string_view name);
  void add_name(std::string_view name, Symbol symbol);
  void declaration();
  bool declare_function(const Specifiers& specifiers, Declarator declarator);
  void declare_variable(const Specifiers& specifiers, const Declarator& declarator);
  void declare_constant(const Declarator& declarator);
  void skip_initializer();
  void translate(Definition& definition);
  void translate_body(Definition& definition);
  Value call_function(Definition& definition, Values arguments);

  // parse_types.cpp
  bool starts_type(size_t ahead = 0) const;
  bool qualifier(CType& type);
  void attributes(Attributes& found);
  void attribute(Attributes& found);
  Specifiers specifiers();
  std::optional<CType> named_type();
  CType record_type(bool is_union);
  void members(Record& record);
  CType enum_type();
  Declarator declarator(const Specifiers& specifiers);
  void derive(Declarator& declarator);
  CType array_suffixes(const CType& element);
  std::vector<Declarator> parameters();
  CType type_name();

  // parse_initializers.cpp
  std::vector<Piece> initializer(CType& type);
  void fill(CType& type, size_t offset, std::vector<Piece>& pieces);
  void fill_braces(CType& type, size_t offset, std::vector<Piece>& pieces);
  void designate(std::vector<Filling>& path);
  bool fill_with_string(CType& type, size_t offset, std::vector<Piece>& pieces);
  Value vector_literal(const CType& type, std::string_view close);
  Value compound_literal(CType type);
  void initialize(const Value& object, const std::vector<Piece>& pieces);
  Value bake(const CType& type, const std::vector<Piece>& pieces, bool is_final);
  std::string string_bytes();

  // parse_expressions.cpp
  Value expression();
  Value assignment();
  Value assign(const Value& object, const Value& value);
  Value increment(const Value& object, std::string_view op, bool gives_old);
  Value conditional_expression();
  Value choose(const Value& test, const Deferred& yes, const Deferred& no);
  Value binary_expression(int least_precedence);
  Value cast_expression();
  Value unary_expression();
  Value measure(std::string_view op);
  Value postfix(Value value);
  Value subscript(Value base);
  Value member(Value base);
  Value primary();
  Value call_expression(std::string_view name);
  Values argument_list(std::string_view close);
  int64_t constant_integer();
  CType unevaluated(Value (Parser::*parse)());
  Value operand(const Value& value);
  void run_after(Value& earlier, const std::string& statements);
  template <class Parse>
  Deferred deferred(const Parse& parse) {
    const size_t mark = routine_->mark();
    Value value = operand(parse());
    return {routine_->cut(mark), std::move(value)};
  }

  // parse_statements.cpp
  void statement();
  void block();
  void labels();
  Label& user_label(std::string_view name);
  std::string condition();
  void if_statement();
  void loop(bool is_for);
  const Variable* short_loop_counter();
  void do_loop();
  void loop_body(const std::string& end);
  void switch_statement();
  void jump(std::string_view keyword);

  Cursor cursor_;
  Dialect dialect_;
  Scope file_scope_;
  Body top_level_;
  Routine scratch_;  // for array sizes and the like at the top level; never emitted
  Body* body_ = &top_level_;
  Routine* routine_ = &scratch_;
  bool in_constant_ = false;
  std::deque<Record> records_;
  std::deque<Definition> definitions_;
  std::string output_;
  size_t names_made_ = 0;
  int depth_ = 0;
};

}  // namespace anygpu::host
