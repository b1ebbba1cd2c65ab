#include "kernel/host/builtins.h"
#include "kernel/host/operators.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

Value size_constant(size_t size) { return integer_constant(Scalar::u64, size); }
Value as_size(const Value& value) { return convert(value, number_type(Scalar::u64)); }

const CType& pointee(std::string_view name, const Value& pointer) {
  if (!pointer.type.is_pointer() || !pointer.type.target->is(Kind::number)) {
    reject(name, "() needs a pointer to numbers, not ", describe(pointer.type));
  }
  return *pointer.type.target;
}

std::optional<Value> call_work_item(std::string_view name, const Values& arguments) {
  Values operands = {computed({}, "it")};
  if (name == "get_enqueued_local_size") name = "get_local_size";
  if (one_of(name, "get_work_dim get_local_linear_id get_global_linear_id")) {
    expect_arguments(name, arguments, 0);
  } else if (one_of(name,
                    "get_global_id get_global_size get_global_offset get_local_id get_local_size "
                    "get_group_id get_num_groups")) {
    expect_arguments(name, arguments, 1);
    operands.push_back(convert(arguments[0], number_type(Scalar::u32)));
  } else {
    return std::nullopt;
  }
  return call(number_type(name == "get_work_dim" ? Scalar::u32 : Scalar::u64), std::string(name),
              operands);
}

std::optional<Value> call_atomic(Routine& routine, std::string_view name, Values arguments) {
  std::string_view operation = name.substr(name.find('_') + 1);
  if (!one_of(operation, "add sub xchg inc dec cmpxchg min max and or xor")) return std::nullopt;
  const bool counts = one_of(operation, "inc dec");
  expect_arguments(name, arguments, counts ? 1 : operation == "cmpxchg" ? 3 : 2);
  const CType type = unqualified(pointee(name, arguments[0]));
  const bool swaps_float = operation == "xchg" && type.scalar == Scalar::f32;
  if (type.is_vector() || type.scalar < Scalar::i32 || (type.is_floating() && !swaps_float)) {
    reject(name, "() does not take a pointer to ", describe(type));
  }
  if (counts) {
    operation = operation == "inc" ? "add" : "sub";
    arguments.push_back(size_constant(1));
  }
  for (size_t i = 1; i < arguments.size(); ++i) arguments[i] = convert(arguments[i], type);
  return routine.hold(call(type, concat("atomic_", operation), arguments));
}

// vload4, vstore_half, vloada_half8, vstorea_half2_rtz and so on.
struct Transfer {
  bool stores = false;
  bool halves = false;
  size_t lanes = 1;
  size_t stride = 1;
  std::string_view mode;
};

std::optional<Transfer> read_transfer(std::string_view name) {
  const auto take = [&](std::string_view prefix) {
    const bool found = starts_with(name, prefix);
    if (found) name.remove_prefix(prefix.size());
    return found;
  };
  Transfer transfer;
  transfer.mode = take_rounding(name);
  transfer.stores = take("vstore");
  if (!transfer.stores && !take("vload")) return std::nullopt;
  const bool aligned = take("a_half");
  transfer.halves = aligned || take("_half");
  if (name.empty() ? !transfer.halves : !one_of(name, "2 3 4 8 16")) return std::nullopt;
  if (!transfer.mode.empty() && !(transfer.stores && transfer.halves)) return std::nullopt;
  if (!name.empty()) transfer.lanes = std::stoul(std::string(name));
  transfer.stride = aligned && transfer.lanes == 3 ? 4 : transfer.lanes;
  return transfer;
}

Value call_transfer(Routine& routine, std::string_view name, const Transfer& transfer,
                    const Values& arguments) {
  expect_arguments(name, arguments, transfer.stores ? 3 : 2);
  const CType& element = pointee(name, arguments.back());
  if (element.is_vector() || (transfer.halves && element.scalar != Scalar::f16)) {
    reject(name, "() does not take a pointer to ", describe(element));
  }
  const Value offset =
      binary("*", as_size(arguments[arguments.size() - 2]), size_constant(transfer.stride));
  const CType type = number_type(transfer.halves ? Scalar::u16 : element.scalar, transfer.lanes);
  Value object = object_at(type, binary("+", arguments.back(), offset).code);
  if (!transfer.stores) {
    const Value loaded =
        type.is_vector()
            ? computed(type, concat("load_lanes(", cpp_name(type), "{}, ", object.address, ")"))
            : read(object);
    return transfer.halves
               ? call_by_lane(number_type(Scalar::f32, type.lanes), "from_half", {loaded})
               : loaded;
  }
  Value value = arguments[0];
  if (transfer.halves) {
    if (!value.type.is_arithmetic() || value.type.lanes != type.lanes)
      reject(name, "() does not take ", describe(value.type));
    value =
        call_by_lane(type, concat("to_half<", transfer.mode.empty() ? "rte" : transfer.mode, ">"),
                     {convert_lanes(value, Scalar::f64)});
  }
  if (type.lanes == 3) object.lanes = {0, 1, 2};
  routine.store(object, convert(value, type));
  return {};
}

Value call_group_copy(Routine& routine, std::string_view name, const Values& arguments) {
  const bool strided = name == "async_work_group_strided_copy";
  expect_arguments(name, arguments, strided ? 5 : 4);
  const CType& to = pointee(name, arguments[0]);
  if (!same_type(to, pointee(name, arguments[1])))
    reject(name, "() needs two pointers to one type");
  const Value one = size_constant(1);
  const Value stride = strided ? as_size(arguments[3]) : one;
  const bool gathers = to.space == Space::local;
  const Values operands = {computed({}, "get_local_linear_id(it) == 0"),
                           arguments[0],
                           arguments[1],
                           as_size(arguments[2]),
                           size_constant(size_of(to)),
                           gathers ? one : stride,
                           gathers ? stride : one};
  routine.add(call({}, "group_copy", operands).code + ";");
  return size_constant(0);
}

Value call_printf(Routine& routine, const Values& arguments) {
  const auto is_text = [](const Value& value) {
    return value.type.is_pointer() && value.type.target->is_integer() &&
           size_of(*value.type.target) == 1 && value.type.target->space == Space::constant;
  };
  if (arguments.empty() || !is_text(arguments[0])) reject("printf() needs a constant string first");
  Values operands = {computed({}, "it.work")};
  for (const Value& argument : arguments) {
    if (argument.type.is_pointer()) {
      operands.push_back(is_text(argument) ? argument : cast(argument, number_type(Scalar::u64)));
    } else {
      operands.push_back(convert(argument, promoted(argument.type)));
    }
  }
  return routine.hold(call(number_type(Scalar::i32), "print", operands));
}

}  // namespace

std::optional<Value> call_memory_builtin(Routine& routine, std::string_view name,
                                         const Values& arguments) {
  if (starts_with(name, "get_")) return call_work_item(name, arguments);
  if (starts_with(name, "atomic_") || starts_with(name, "atom_"))
    return call_atomic(routine, name, arguments);
  if (const auto transfer = read_transfer(name))
    return call_transfer(routine, name, *transfer, arguments);
  if (one_of(name, "async_work_group_copy async_work_group_strided_copy"))
    return call_group_copy(routine, name, arguments);
  if (name == "printf") return call_printf(routine, arguments);
  if (one_of(name, "barrier work_group_barrier wait_group_events")) {
    if (name != "work_group_barrier") expect_arguments(name, arguments, name == "barrier" ? 1 : 2);
    routine.barrier();
  } else if (one_of(name, "mem_fence read_mem_fence write_mem_fence")) {
    expect_arguments(name, arguments, 1);
    routine.add("fence();");
  } else if (name == "prefetch") {
    expect_arguments(name, arguments, 2);
  } else {
    return std::nullopt;
  }
  return Value{};
}

}  // namespace anygpu::host
