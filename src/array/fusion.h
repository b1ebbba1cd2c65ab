// Writes a graph as the OpenCL C function load(), for any algorithm to call where it would read an
// array. The algorithm's file gets these:
//
//   T0, T1, ...         the letter of each root's type, for OF() in operations.cl
//   INPUTS, PASS        the graph's parameters and their names, each with a comma after it
//   load(PASS i)        the roots' values at place i, as the fields v0, v1, ...
//
// Numbers are parameters, so graphs of one shape share one program.
#pragma once

#include "array/algorithm.h"
#include "array/expression.h"

namespace anygpu {

// The values in a row that one work-item takes where a Fusion wants_own_loop().
constexpr size_t items_in_vectors = 64;

class Fusion {
 public:
  // `longest` is the largest place that the algorithm itself needs an index for.
  explicit Fusion(std::vector<Expression> roots, size_t longest = 0);

  Algorithm program(const std::string& file, size_t most_group, Defines defines) const;
  // Those for INPUTS, and then `others`.
  std::vector<LaunchArgument> arguments(std::initializer_list<LaunchArgument> others) const;
  bool is_for_cpu() const { return roots_[0]->context->device().type == "cpu"; }
  // Whether it is costly, and on PoCL, which vectorizes best a loop within a work-item (IN_VECTORS
  // in operations.cl). Intel's driver vectorizes across work-items, and takes twice as long over
  // that.
  bool wants_own_loop() const;
  // Of one load(), in the units of work_per_command().
  size_t work() const { return work_; }
  // How many calls of load() are worth having under way together.
  size_t items_at_once() const;

  // Call once load() has been launched for every place. Gives the alarms that bear on the roots.
  Alarms finish();

 private:
  std::string text() const;
  std::string statement(const Node& node, size_t& alarms) const;

  std::vector<Expression> roots_;
  std::vector<Node*> nodes_;
  std::vector<bool>
      is_read_;  // by place in the walk: an array that is read at i, not only taken from
  std::vector<uint64_t> lengths_;  // of the arrays
  std::string key_;
  bool has_long_index_ = false;
  size_t work_ = 0;
  size_t costly_ = 0;
  std::vector<Node*> warners_;
  std::shared_ptr<AlarmPage> page_;
  uint32_t first_alarm_ = 0;
};

}  // namespace anygpu
