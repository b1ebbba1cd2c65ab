#include "array/expression.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "array/fusion.h"
#include "array/journal.h"
#include "array/rearrange.h"

namespace anygpu {
namespace {

// A graph is computed before it grows past this many nodes. That bounds the depth of recursion, the
// time to build, the buffers kept alive, and the arguments, which may total only 1024 bytes.
constexpr size_t max_weight = 64;

Expression make_node(const std::shared_ptr<Context>& context, Kind type, size_t length) {
  auto node = std::make_shared<Node>();
  node->context = context;
  node->type = type;
  node->length = length;
  return node;
}

Kind type_for(char letter, Kind common) {
  constexpr std::string_view fixed = "LIFDZX";
  if (letter == 'P') return std::min(common, Kind::real);
  const size_t found = fixed.find(letter);
  return found == std::string_view::npos ? common : static_cast<Kind>(found);
}

Kind common_type(const Operation& operation, const std::vector<Expression>& operands) {
  if (operation.form[0] == 'S') return operands[0]->type;
  Kind common = operation.form.back() == 'K' ? Kind::logical : Kind::integer;
  for (size_t i = 0; i < operands.size(); ++i) {
    const char letter = operation.form[i];
    if (letter == 'N' || letter == 'K') common = std::max(common, operands[i]->type);
  }
  if (common <= Kind::integer && operation.whole.empty()) common = Kind::real;
  if (common > Kind::complex || operation.formula(common).empty()) throw Declined();
  return common;
}

double value_of(const Node& number) {
  double value = 0;
  decode(number.number.data(), number.layout(), {Scalar::f64, &value, 1});
  return value;
}

Expression recycled(const Expression& x, size_t length) {
  if (x->length == length || x->is_number()) return x;
  const auto& context = x->context;
  const auto count = number(context, Kind::index, static_cast<double>(x->length));
  return applied("take", {x, applied("wrap", {counter(context, length), count})});
}

// Computes the heaviest inputs until the node is light enough.
void lighten(const Expression& node) {
  while (node->weight > max_weight) {
    node->weight = walk_graph({node}).size();
    if (node->weight <= max_weight) return;
    const auto weight = [](const Expression& input) { return input ? input->weight : 0; };
    computed(*std::max_element(node->inputs.begin(), node->inputs.end(),
                               [&](auto& a, auto& b) { return weight(a) < weight(b); }));
  }
}

void visit(Node& node, uint64_t walk, std::vector<Node*>& order) {
  if (node.last_walk == walk) return;
  node.last_walk = walk;
  for (const Expression& input : node.inputs) {
    if (input) visit(*input, walk, order);
  }
  node.place_in_walk = order.size();
  order.push_back(&node);
}

// Writes the values of `x` into `into`, from its value `first` on.
void write_values(const Expression& x, Node& into, size_t first) {
  Fusion fusion({x});
  // On an H100, memory is kept busy only if each work-item has several loads under way.
  size_t items = fusion.items_at_once();
  if (fusion.is_for_cpu()) items = fusion.wants_own_loop() ? items_in_vectors : 1;
  Algorithm map =
      fusion.program("array/map.cl", usual_group_size, {{"ITEMS", std::to_string(items)}});
  const size_t tile = map.group() * items;
  const uint64_t length = x->length;
  const uint64_t offset = first;
  map.launch("map", fusion.arguments({pass(into.array), pass(offset), pass(length)}),
             divide_up(length, tile), tile * fusion.work());
  into.alarms.add(fusion.finish());
}

void write_whole(const Expression& x, Node& into) {
  if (x->was_fused) {
    // Its parts were needed for its sake alone, so only the whole is kept.
    for (Node* node : walk_graph({x})) node->was_fused = false;
  }
  write_values(x, into, 0);
}

}  // namespace

void check_type(const Context& context, Kind type) {
  if (type == Kind::other) throw Declined();
  const bool needs_doubles = facts(type).scalar == Scalar::f64;
  if (needs_doubles && !context.device().has_double) throw Declined{context.device().name};
}

Expression stored(Array array, Kind type) {
  const size_t lanes = type == Kind::complex ? 2 : 1;
  Expression node = make_node(array.context(), type, array.count() / lanes);
  node->array = std::move(array);
  return node;
}

Expression unset(const std::shared_ptr<Context>& context, Kind type, size_t length) {
  return stored(Array(context, {facts(type).scalar}, length * facts(type).lanes), type);
}

Expression number(const std::shared_ptr<Context>& context, Kind type, double value,
                  double imaginary) {
  Expression node = make_node(context, type, 1);
  if (type == Kind::index && std::isnan(value)) value = -1;
  std::array<double, 2> parts = {value, imaginary};
  encode({Scalar::f64, parts.data(), facts(type).lanes}, node->layout(), node->number.data());
  return node;
}

Expression counter(const std::shared_ptr<Context>& context, size_t length) {
  static const Operation* const operation = find_operation("counter");
  Expression node = make_node(context, Kind::index, length);
  node->operation = operation;
  return node;
}

Expression coerced(const Expression& x, Kind type) {
  if (x->type == type) return x;
  if (type > Kind::complex || x->type > Kind::complex) throw Declined();
  if (x->is_number() && type != Kind::logical && type != Kind::complex && type > x->type) {
    return number(x->context, type, value_of(*x));
  }
  constexpr std::array<std::string_view, 5> coercions = {"as_logical", "unary+", "as_single",
                                                         "as_real", "as_complex"};
  if (type == Kind::integer && x->type != Kind::logical) throw Declined();
  return applied(coercions.at(static_cast<size_t>(type)), {x});
}

Expression applied(const Operation& operation, std::vector<Expression> operands, size_t length) {
  const bool takes = operation.form[0] == 'S';
  const std::shared_ptr<Context> context = operands.at(0)->context;
  const Kind common = common_type(operation, operands);
  for (size_t i = takes ? 1 : 0, given = length; i < operands.size() && given == 0; ++i) {
    length = std::max(length, operands[i]->length);
  }
  Expression node = make_node(context, type_for(operation.form.back(), common), length);
  check_type(*context, node->type);
  node->operation = &operation;
  node->common = common;
  for (size_t i = 0; i < operation.arity(); ++i) {
    Expression operand = std::move(operands.at(i));
    check_type(*context, operand->type);
    if (takes && i == 0) {
      if (operand->is_number()) operand = applied("same", {operand});
      computed(operand);
    } else {
      const Kind wanted = type_for(operation.form[i], common);
      const bool is_same = operand->type == Kind::logical && wanted == Kind::integer;
      operand = recycled(is_same ? operand : coerced(operand, wanted), length);
    }
    node->weight += operand->weight;
    node->inputs.at(i) = std::move(operand);
  }
  lighten(node);
  return node;
}

Expression applied(std::string_view name, std::vector<Expression> operands, size_t length) {
  const Operation* operation = find_operation(name);
  if (operation == nullptr) throw Declined();
  return applied(*operation, std::move(operands), length);
}

Array& computed(const Expression& x) {
  if (x->is_superseded()) {
    x->array = restored(*x);
    x->journal.reset();
  }
  if (x->array) return x->array;
  const bool transposes = is_wide_transposition(*x);
  const Expression result = transposes ? transpose_now(x->inputs[0], x->source_rows)
                                       : unset(x->context, x->type, x->length);
  if (!transposes) write_whole(x, *result);
  x->source_rows = 0;
  x->array = std::move(result->array);
  x->alarms = std::move(result->alarms);
  x->operation = nullptr;
  x->inputs = {};
  x->weight = 1;
  x->was_fused = false;
  return x->array;
}

void compute_into(const Expression& x, const Values& values) {
  const Expression result = stored({x->context, values}, x->type);
  write_whole(x, *result);
  result->array.buffer().hand_back();
  result->alarms.sound();
}

Expression joined(const std::vector<Expression>& parts) {
  size_t length = 0;
  for (const Expression& part : parts) length += part->length;
  Expression result = unset(parts.at(0)->context, parts[0]->type, length);
  size_t first = 0;
  for (const Expression& part : parts) {
    write_values(part, *result, first);
    first += part->length;
  }
  result->alarms.prune();
  return result;
}

std::vector<Node*> walk_graph(const std::vector<Expression>& roots) {
  static uint64_t walks = 0;
  std::vector<Node*> order;
  order.reserve(max_weight);
  ++walks;
  for (const Expression& root : roots) visit(*root, walks, order);
  return order;
}

}  // namespace anygpu
