// An array that may not have been computed yet. Operations only add nodes to a graph, and a Fusion
// later turns the graph into one kernel.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "array/operations.h"

namespace anygpu {

struct Journal;
struct Node;
using Expression = std::shared_ptr<Node>;

// One of four things: an array, an operation, an array that has been superseded, or else a number.
struct Node {
  std::shared_ptr<Context> context;
  Kind type = Kind::other;
  size_t length = 1;  // a complex number counts as one

  Array array;
  const Operation* operation = nullptr;
  std::array<Expression, 3> inputs;
  Kind common = Kind::integer;  // the N or K of the operation's form
  alignas(double) std::array<char, 2 * sizeof(double)> number{};

  std::shared_ptr<Journal> journal;  // if an assignment made it, and the next may take its buffer
  size_t entries = 0;                // that the journal had then
  size_t source_rows = 0;  // if it transposes the computed matrix inputs[0], that one's rows

  size_t weight = 1;       // at least the number of nodes that a kernel for it would have
  bool was_fused = false;  // a kernel has already computed it, on the way to something else
  bool has_alarm = false;
  Alarms alarms;           // its own; and once it is an array, those of all that it came from
  uint64_t last_walk = 0;  // these two let a walk of the graph know where it has been
  size_t place_in_walk = 0;

  bool is_number() const { return !array && operation == nullptr && !journal; }
  bool is_superseded() const { return !array && journal; }
  Layout layout() const { return array ? array.layout() : Layout{facts(type).scalar}; }
};

// Thrown where the device can't give R's answer, so that R itself should.
struct Declined {
  std::string device_without_doubles{};  // its name, if that is the reason
};

// Throws Declined if the device can't work in this type.
void check_type(const Context& context, Kind type);

Expression stored(Array array, Kind type);
// An array of this type whose values are left unset.
Expression unset(const std::shared_ptr<Context>& context, Kind type, size_t length);
// `value` and `imaginary` are as R holds a double. NA stays NA, and becomes -1 in an index.
Expression number(const std::shared_ptr<Context>& context, Kind type, double value,
                  double imaginary = 0);
// The places 0, 1, ...
Expression counter(const std::shared_ptr<Context>& context, size_t length);

// Operands are coerced and recycled as in R. The result has `length` values, or with 0, as many as
// the longest operand.
Expression applied(const Operation& operation, std::vector<Expression> operands, size_t length = 0);
Expression applied(std::string_view name, std::vector<Expression> operands, size_t length = 0);
Expression coerced(const Expression& x, Kind type);

// Computes it, if that has not been done.
Array& computed(const Expression& x);
// Computes it straight into the host's memory, and leaves it lazy. Its warnings become due.
void compute_into(const Expression& x, const Values& values);
// One after another. They have one type.
Expression joined(const std::vector<Expression>& parts);

// The nodes on which `roots` depend, each once, and each after its inputs. It sets place_in_walk.
std::vector<Node*> walk_graph(const std::vector<Expression>& roots);

}  // namespace anygpu
