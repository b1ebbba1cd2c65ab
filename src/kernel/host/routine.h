// The C++ function that one OpenCL function becomes, while it is being written.
//
// All its variables are declared at the top, so control can jump anywhere. At a barrier it saves
// those that it still needs in the work-item's frame, and returns the barrier's number. Called
// with that number as `from`, it goes on from there. A call to such a function is as many
// barriers of the caller as the function has.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "kernel/host/cursor.h"
#include "kernel/host/value.h"

namespace anygpu::host {

struct Variable {
  std::string name;
  CType type;
  bool is_parameter = false;
  bool escapes = false;  // something may point to it
  size_t writes = 0;
  // It is alive at the barriers after `born`, up to `dies`.
  size_t born = 0;
  size_t dies = SIZE_MAX;
  // Going on from a barrier later than this, the function can't change it.
  size_t last_change = 0;
};

// What a caller must know about a finished routine.
struct Callee {
  std::string name;
  CType result;
  size_t barriers = 0;
  size_t frame_bytes = 0;
  size_t frame_alignment = 1;
  bool ticks = false;
};

class Routine {
 public:
  Routine(const Cursor& cursor, std::string name, const CType& result);

  const Callee& summary() const { return self_; }

  // Statements. Text that is cut can be pasted at another place.
  void add(const std::string& statement);
  size_t mark() const { return body_.size(); }
  std::string cut(size_t mark);
  void paste(const std::string& text) { body_ += text; }
  std::string new_label() { return "label_" + std::to_string(labels_++); }
  void place_label(const std::string& label) { paste(label + ": ANYGPU_UNUSED;\n"); }

  // Variables, as objects. A temporary lives until settle(), any other until its scope closes.
  Value declare(const CType& type);
  Value temporary(const CType& type);
  size_t open_scope() const { return in_scope_.size(); }
  void close_scope(size_t opened);
  // Ends a full expression.
  void settle();

  // `value` has been read and has the object's type.
  void store(const Value& object, const Value& value);
  // Evaluates a value that has been read, here and once.
  Value hold(const Value& value);
  // The same, for what must be an object: a struct that a call gave, say.
  Value materialize(const Value& value);

  void enter_loop() { ++loop_depth_; }
  void leave_loop();
  void note_goto() { has_goto_ = true; }
  // Lets the user interrupt here.
  void tick();
  // How many loops, and calls of functions with loops, have ended so far.
  size_t loops() const { return loops_; }

  void barrier();
  // Undoes the barriers of text that was dropped.
  void forget_barriers_after(size_t barriers);
  Value invoke(const Callee& callee, const Values& arguments);

  // The function's definition. Call it once, last.
  std::string finish(bool is_kernel);

 private:
  // A barrier, or a call that may wait at the barriers `first` to `last`.
  struct Pause {
    size_t first;
    size_t last;
    bool is_call;
  };
  // The pieces of text around the body.
  struct Surround {
    std::string parameters;
    std::string declarations;
    std::vector<std::string> saves;  // for each pause
    std::vector<std::string> loads;
  };

  Value new_variable(const CType& type, std::vector<Variable*>& owner);
  size_t reserve(size_t bytes, size_t alignment);
  size_t add_pause(size_t barriers, bool is_call);
  void place_variable(const Variable& variable, Surround& surround);

  const Cursor& cursor_;
  Callee self_;
  std::string body_;
  std::deque<Variable> variables_;
  std::vector<Variable*> in_scope_;
  std::vector<Variable*> temporaries_;
  std::vector<Variable*> changed_;
  std::vector<Pause> pauses_;
  std::map<std::string, size_t> callee_frames_;
  size_t settled_barriers_ = 0;
  size_t labels_ = 0;
  size_t loop_depth_ = 0;
  size_t loops_ = 0;
  bool has_goto_ = false;
};

}  // namespace anygpu::host
