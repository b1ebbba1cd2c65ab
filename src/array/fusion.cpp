#include "array/fusion.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "array/rearrange.h"

namespace anygpu {
namespace {

// Below this, places and the sums of two fit in an int, whose division is several times faster.
constexpr size_t short_index_limit = size_t{1} << 30;
// In bytes' worth of time, on cards whose doubles run at a sixty-fourth of their floats' speed.
constexpr size_t simple_work = 8;
constexpr size_t costly_work = 400;

bool takes(const Node& node) { return node.operation != nullptr && node.operation->form[0] == 'S'; }

// 0 for none.
unsigned warning_of(const Node& node) {
  if (!node.operation->may_warn) return 0;
  // Of the complex functions, only this one makes NaN of a finite number.
  if (node.common == Kind::complex)
    return node.operation->name == "atanh" ? unsigned{pole_of_atanh} : 0;
  if (node.common == Kind::integer) return integer_overflow;
  return node.operation->arity() == 1 ? unsigned{nans_produced} : 0;
}

bool is_long_index(const Node& node) {
  int64_t value = 0;
  if (node.is_number() && node.type == Kind::index) std::memcpy(&value, &node.number, sizeof value);
  return std::max<size_t>(node.length, static_cast<size_t>(std::abs(value))) >= short_index_limit;
}

// What is needed a second time is kept, so that it is not computed over and over. Places are not:
// they cost less to compute than to read. An array that has been superseded comes back here too,
// and so does a transposition that would read across the cache.
void store_reused(const std::vector<Expression>& roots) {
  const auto nodes = walk_graph(roots);
  std::vector<Expression> reached(nodes.size());
  for (const Expression& root : roots) reached[root->place_in_walk] = root;
  const auto is_reused = [](const Expression& x) {
    return (x->was_fused && x->type != Kind::index) || x->is_superseded() ||
           is_wide_transposition(*x);
  };
  for (auto node = reached.rbegin(); node != reached.rend(); ++node) {
    if (!*node || is_reused(*node)) continue;
    for (const Expression& input : (*node)->inputs) {
      if (input) reached[input->place_in_walk] = input;
    }
    node->reset();
  }
  for (const Expression& node : reached) {
    if (node) computed(node);
  }
}

}  // namespace

Fusion::Fusion(std::vector<Expression> roots, size_t longest)
    : roots_(std::move(roots)), has_long_index_(longest >= short_index_limit) {
  store_reused(roots_);
  nodes_ = walk_graph(roots_);
  is_read_.resize(nodes_.size());
  const auto put = [&](size_t small) { key_ += static_cast<char>(small); };
  for (Node* node : nodes_) {
    has_long_index_ = has_long_index_ || is_long_index(*node);
    put(static_cast<size_t>(facts(node->type).letter));
    if (node->operation == nullptr) {
      put(node->array ? '[' : '#');
      work_ += node->array ? facts(node->type).bytes() : 0;
      if (node->array) lengths_.push_back(node->length);
      continue;
    }
    key_.append(node->operation->name).append("(");
    for (size_t i = 0; i < node->operation->arity(); ++i) {
      const size_t input = node->inputs.at(i)->place_in_walk;
      put(input);
      is_read_[input] = is_read_[input] || i > 0 || !takes(*node);
    }
    const bool is_costly = node->operation->is_costly(node->common);
    costly_ += is_costly ? 1 : 0;
    work_ += is_costly || takes(*node) ? costly_work : simple_work;
    if (warning_of(*node) != 0) warners_.push_back(node);
  }
  for (const Expression& root : roots_) {
    put(root->place_in_walk);
    is_read_[root->place_in_walk] = true;
    work_ += facts(root->type).bytes();
  }
  put(has_long_index_ ? 'L' : 'S');
  put(is_for_cpu() ? 'C' : 'G');
  if (warners_.empty()) return;
  page_ = alarm_page(roots_[0]->context, warners_.size());
  first_alarm_ = static_cast<uint32_t>(page_->used);
  page_->used += warners_.size();
}

size_t Fusion::items_at_once() const {
  if (costly_ > 4 || nodes_.size() > 32) return 1;
  return costly_ > 0 || lengths_.size() > 4 ? 2 : 4;
}

bool Fusion::wants_own_loop() const {
  const bool is_pocl = roots_[0]->context->device().platform == "Portable Computing Language";
  return is_pocl && is_for_cpu() && items_at_once() < 4;
}

std::string Fusion::statement(const Node& node, size_t& alarms) const {
  const Operation& operation = *node.operation;
  const char letter = facts(node.type).letter;
  const std::string value = concat("v", node.place_in_walk);
  if (takes(node)) {
    const size_t from = node.inputs[0]->place_in_walk;
    const size_t place = node.inputs[1]->place_in_walk;
    return concat(value, " = (unsigned_x)v", place, " < (unsigned_x)n", from, " ? (type_", letter,
                  ")p", from, "[v", place, "] : NA_", letter, ";");
  }
  std::string text = "{ ";
  std::string known = "1";
  std::string kept;
  for (size_t i = 0; i < operation.arity(); ++i) {
    const Node& input = *node.inputs.at(i);
    const char name = static_cast<char>('a' + i);
    const char kind = facts(input.type).letter;
    text += concat("const type_", kind, " ", name, " = v", input.place_in_walk, "; ");
    known += concat(" && !missing_", kind, "(", name, ")");
    // Hardware keeps NA apart from NaN only in doubles, and libraries need not even then.
    const bool may_lose_na = operation.form[i] == 'N' && kind == letter &&
                             (kind == 'f' || (kind == 'd' && operation.is_costly(node.common)));
    if (may_lose_na)
      kept += concat("if (is_na_", kind, "(", name, ")) ", value, " = NA_", kind, "; ");
  }
  std::string formula(operation.formula(node.common));
  std::replace(formula.begin(), formula.end(), '$', facts(node.common).letter);
  text += concat(value, " = ", formula, "; ");
  if (warning_of(node) != 0) {
    kept += concat("if (", known, ") alarms[first_alarm + ", alarms++, "] = 1; ");
  }
  if (!kept.empty()) text += concat("if (missing_", letter, "(", value, ")) { ", kept, "} ");
  return text + "}";
}

std::string Fusion::text() const {
  walk_graph(roots_);
  std::string inputs;
  std::string names;
  const auto add_input = [&](const std::string& type, const std::string& name) {
    inputs += concat(type, " ", name, ", ");
    names += name + ", ";
  };
  std::string body;
  size_t alarms = 0;
  for (const Node* node : nodes_) {
    const size_t k = node->place_in_walk;
    const char letter = facts(node->type).letter;
    body += concat("  type_", letter, " v", k, "; ");
    if (node->operation != nullptr) {
      body += statement(*node, alarms);
    } else if (node->array) {
      add_input(concat("global const stored_", letter, " *UNALIASED"), concat("p", k));
      add_input("ulong", concat("n", k));
      if (is_read_[k]) body += concat("v", k, " = p", k, "[i];");
    } else {
      add_input(concat("stored_", letter), concat("p", k));
      body += concat("v", k, " = p", k, ";");
    }
    body += "\n";
  }
  if (page_) add_input("global uchar *UNALIASED", "alarms");
  if (page_) add_input("uint", "first_alarm");
  std::string head =
      concat("#define HAS_LONG_INDEX ", has_long_index_ ? 1 : 0, "\n#define IS_CPU ",
             is_for_cpu() ? 1 : 0, "\n#include \"array/operations.cl\"\n#define INPUTS ", inputs,
             "\n#define PASS ", names, "\n");
  std::string fields;
  for (size_t r = 0; r < roots_.size(); ++r) {
    const char letter = facts(roots_[r]->type).letter;
    head += concat("#define T", r, " ", letter, "\n");
    fields += concat("type_", letter, " v", r, "; ");
    body += concat("  loaded.v", r, " = v", roots_[r]->place_in_walk, ";\n");
  }
  // Oclgrind can't run a function with `restrict` once it is inlined, so only kernels have it.
  return concat(head, "typedef struct { ", fields, "} Loaded;\n#define UNALIASED\n",
                "INLINE Loaded load(INPUTS type_x i) {\n  Loaded loaded;\n", body,
                "  return loaded;\n}\n#undef UNALIASED\n#define UNALIASED restrict\n");
}

Algorithm Fusion::program(const std::string& file, size_t most_group, Defines defines) const {
  return {roots_[0]->context, file, most_group, std::move(defines), {key_, [&] { return text(); }}};
}

std::vector<LaunchArgument> Fusion::arguments(std::initializer_list<LaunchArgument> others) const {
  std::vector<LaunchArgument> all;
  all.reserve(2 * nodes_.size() + others.size());
  auto length = lengths_.begin();
  for (const Node* node : nodes_) {
    if (node->array) all.insert(all.end(), {pass(node->array), pass(*length++)});
    if (node->is_number()) all.push_back({nullptr, &node->number, facts(node->type).bytes()});
  }
  if (page_) all.insert(all.end(), {pass(page_->bytes), pass(first_alarm_)});
  all.insert(all.end(), others);
  return all;
}

Alarms Fusion::finish() {
  size_t place = first_alarm_;
  for (Node* node : warners_) {
    const Alarm alarm{page_, place++, warning_of(*node)};
    if (!std::exchange(node->has_alarm, true)) node->alarms.add(std::make_shared<Alarm>(alarm));
  }
  Alarms all;
  for (Node* node : nodes_) {
    node->was_fused = node->operation != nullptr;
    all.add(node->alarms);
  }
  all.prune();
  return all;
}

}  // namespace anygpu
