#include "array/journal.h"

#include <unordered_set>
#include <utility>

#include "array/fusion.h"

namespace anygpu {

struct Journal {
  Array newest;
  std::vector<double> places;  // that have been overwritten, in order
  Expression replaced;         // the value that each had before
};

namespace {

// A full journal is left behind and the array is copied, which adds so many values to each update.
constexpr size_t values_per_entry = 32;
constexpr size_t spare_entries = 256;

Expression as_places(const std::shared_ptr<Context>& context, std::vector<double> places) {
  if (places.size() == 1) return number(context, Kind::index, places[0]);
  Expression result = unset(context, Kind::index, places.size());
  result->array.write(0, {Scalar::f64, places.data(), places.size()});
  return result;
}

// `values` must not read `into`.
Alarms scatter(const Array& into, const Expression& places, const Expression& values) {
  Fusion fusion({places, values}, into.count());
  Algorithm program = fusion.program("array/scatter.cl", usual_group_size, {});
  const uint64_t count = places->length;
  // Each work-item may touch a cache line of its own.
  program.launch("scatter", fusion.arguments({pass(into), pass(count)}),
                 divide_up(count, program.group()), program.group() * (fusion.work() + 256));
  return fusion.finish();
}

// The node and its journal must be all that see the buffer.
bool may_take_over(const Node& x, size_t count) {
  return x.journal && x.array && !x.array.is_shared(2) &&
         x.journal->places.size() + count <= x.journal->replaced->length;
}

Expression copy_with_journal(const Expression& x, size_t count) {
  Expression copy = joined({x});
  const size_t room = x->length / values_per_entry + count + spare_entries;
  copy->journal =
      std::make_shared<Journal>(Journal{copy->array, {}, unset(x->context, x->type, room)});
  return copy;
}

}  // namespace

Expression updated(const Expression& x, const std::vector<double>& places,
                   const Expression& values) {
  const auto& context = x->context;
  const size_t count = places.size();
  // They may come from `x` itself.
  const Expression fresh = values->is_number() ? values : applied("same", {values}, count);
  if (!fresh->is_number()) computed(fresh);
  const Expression at = as_places(context, places);

  const Expression old = may_take_over(*x, count) ? x : copy_with_journal(x, count);
  Journal& journal = *old->journal;
  const auto index = [&](size_t i) { return number(context, Kind::index, static_cast<double>(i)); };
  scatter(journal.replaced->array,
          applied("advance", {index(journal.places.size()), counter(context, count), index(1)}),
          applied("take", {old, at}));
  // From here on the old values can be restored, even if the update fails half way.
  journal.places.insert(journal.places.end(), places.begin(), places.end());
  Expression result = stored(std::exchange(old->array, {}), x->type);
  result->journal = old->journal;
  result->entries = journal.places.size();
  result->alarms = scatter(journal.newest, at, fresh);
  result->alarms.add(old->alarms);
  result->alarms.prune();
  return result;
}

Array restored(const Node& node) {
  const Journal& journal = *node.journal;
  // Of the later entries for a place, the first has the node's own value.
  std::unordered_set<double> seen;
  std::vector<double> places;
  std::vector<double> entries;
  for (size_t entry = node.entries; entry < journal.places.size(); ++entry) {
    if (!seen.insert(journal.places[entry]).second) continue;
    places.push_back(journal.places[entry]);
    entries.push_back(static_cast<double>(entry));
  }
  Array array = journal.newest.copy();
  scatter(array, as_places(node.context, std::move(places)),
          applied("take", {journal.replaced, as_places(node.context, std::move(entries))}));
  return array;
}

}  // namespace anygpu
