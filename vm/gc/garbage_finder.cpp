#include "vm/gc/garbage_finder.h"

#include <unordered_map>
#include <unordered_set>

#include "vm/semantics/lifetime.h"
#include "vm/semantics/weak_table.h"

namespace minphp {
namespace {

// Bits of Counted::standing that last for one round.
enum Mark : std::uint8_t {
  Examined = 8,
  Doubtful = 16,     // not yet known to be alive
  HasEdges = 32,     // it holds more than scalars and strings
  StaysSuspect = 64  // this round has not settled everything about it
};

// Gives the number of values that it has looked at.
template <typename Visit>
[[gnu::always_inline]] inline std::size_t for_each_owned(Counted& owner, Visit visit) {
  struct Adapter final : Tracer {
    explicit Adapter(Visit& function) : each(function) {}
    void visit(Counted& owned) override {
      if (owned.kind != Counted::Kind::String) each(owned);
    }
    Visit& each;
  } tracer(visit);
  const auto visit_value = [&](const Value& value) {
    if (value.is_counted() && !value.is_string()) visit(*value.counted());
  };
  if (owner.kind == Counted::Kind::Array) {
    const auto& array = static_cast<ArrayData&>(owner);
    for (std::uint32_t position = 0; position < array.end_position(); ++position) visit_value(array.value_at(position));
    return array.end_position();
  }
  if (owner.kind == Counted::Kind::Object) {
    auto& object = static_cast<Object&>(owner);
    if ((object.flags & Object::IsEmptied) != 0) return 0;
    for (const Value& slot : object.slots()) visit_value(slot);
    tracer(object.dynamic_properties);
    if (const BuiltinState* state = object.builtin_state()) state->trace(tracer);
    return object.slot_count + (object.klass().state_bytes / sizeof(Value));
  }
  if (owner.kind == Counted::Kind::Reference) {
    visit_value(static_cast<Reference&>(owner).value);
  } else {
    static_cast<Managed&>(owner).trace(tracer);
  }
  return 1;
}

class GarbageFinder {
 public:
  GarbageFinder(Vm& vm, Reach reach, std::size_t most_values)
      : vm_(vm), reach_(reach), weak_table_(vm.states.find<WeakTable>()), values_left_(most_values) {}

  Findings find(bool spares_destructors) {
    if (reach_ == Reach::Slice) {
      take_roots_of_slice();
    } else {
      take_roots(vm_.objects);
      take_roots(vm_.heap.references);
      if (reach_ != Reach::Young) take_other_suspects(SIZE_MAX);
    }
    for (std::size_t i = 0; i < examined_.size(); ++i) subtract_counts_held_by(*examined_[i]);

    // What still has a count is held from outside.
    for (Counted* each : examined_) {
      if (each->count > 0) revive(*each);
    }
    revive_weak_values();
    if (spares_destructors) revive_those_with_destructors();

    for (const auto& [awaited, weak] : doubtful_) ++weak.value->count;
    Findings findings{.bytes_seen_again = values_seen_again_ * sizeof(Value), .is_cut_short = is_cut_short_};
    for (Counted* each : examined_) {
      if (!is_doubtful(*each)) continue;
      findings.garbage.push_back(each);
      for_each_owned(*each, [](Counted& owned) { owned.count += is_examined(owned) ? 1 : 0; });
    }
    for (Counted* each : examined_) settle_standing(*each);
    return findings;
  }

 private:
  // A WeakMap's value, which lives only while both the map and the key do.
  struct WeakValue {
    const Object* map;
    const Object* key;
    Counted* value;
  };

  static bool is_examined(const Counted& node) { return (node.standing & Examined) != 0; }
  static bool is_doubtful(const Counted& node) { return (node.standing & Doubtful) != 0; }

  void examine(Counted& node) {
    if (is_examined(node)) return;
    node.standing |= Examined | Doubtful;
    examined_.push_back(&node);
  }

  // One without a count is in the middle of being freed.
  template <typename T>
  void take_roots(SlotTable<T>& table) {
    if (reach_ != Reach::Young) {
      for (const std::uint32_t number : table.take_suspects()) {
        T* each = table.at(number);
        if (each == nullptr || each->standing != Counted::Suspect) continue;
        if (each->count > 0) {
          examine(*each);
        } else {
          table.list_suspect(number);
        }
      }
    }
    for (const std::uint32_t number : table.take_young()) examine(*table.at(number));
    for (std::uint32_t number = 1; reach_ == Reach::Everything && number <= table.last(); ++number) {
      if (T* each = table.at(number); each != nullptr && each->count > 0) examine(*each);
    }
  }

  // Most of a slice is kept for what its roots reach.
  void take_roots_of_slice() {
    constexpr std::size_t values_for_each_root = 8;
    const std::size_t most = values_left_ / values_for_each_root;
    take_some_roots(vm_.objects, most);
    take_some_roots(vm_.heap.references, most);
    take_other_suspects(most);
  }

  // Those that have waited longest.
  template <typename T>
  void take_some_roots(SlotTable<T>& table, std::size_t most) {
    for (const std::uint32_t number : table.take_young()) {
      if (Counted& each = *table.at(number); each.standing == Counted::Young) suspect(each);
    }
    for (const std::uint32_t number : table.take_suspects()) {
      T* each = most > 0 ? table.at(number) : nullptr;
      if (most > 0 && (each == nullptr || each->standing != Counted::Suspect)) continue;
      if (each != nullptr && each->count > 0) {
        --most;
        examine(*each);
      } else {
        table.list_suspect(number);
      }
    }
  }

  // Counts the node against the slice, unless it is too large for what is left. Once it says no, it always will.
  bool fits_in_slice(const Counted& node) {
    constexpr std::size_t values_for_any_node = 4;
    const bool is_array = node.kind == Counted::Kind::Array;
    const std::size_t values =
        values_for_any_node + (is_array ? static_cast<const ArrayData&>(node).end_position() : 0);
    if (values > values_left_) return false;
    values_left_ -= values;
    return true;
  }

  // Whether this round leaves it alone, though something that it examines holds it.
  bool is_out_of_reach(const Counted& owned) {
    if (reach_ == Reach::Young) return owned.standing != Counted::Young && !is_examined(owned);
    if (reach_ != Reach::Slice || is_examined(owned)) return false;
    // The list of suspect arrays would be left pointing at it.
    const bool is_listed = owned.kind == Counted::Kind::Array && owned.standing == Counted::Suspect;
    if (!is_listed && fits_in_slice(owned)) return false;
    return is_cut_short_ = true;
  }

  void take_other_suspects(std::size_t most_arrays) {
    for (ArrayData* array : std::exchange(vm_.heap.suspect_arrays, {})) {
      if (most_arrays > 0 && array->standing == Counted::Husk) {
        array->free_husk();
      } else if (most_arrays == 0 || array->count == 0 || (reach_ == Reach::Slice && !fits_in_slice(*array))) {
        vm_.heap.suspect_arrays.push_back(array);
      } else {
        --most_arrays;
        examine(*array);
      }
    }
    for (Managed* managed : std::exchange(vm_.heap.suspect_managed, {})) examine(*managed);
  }

  void subtract_counts_held_by(Counted& owner) {
    std::uint8_t marks = 0;
    const std::size_t values = for_each_owned(owner, [&](Counted& owned) {
      marks |= HasEdges;
      if (is_out_of_reach(owned)) {
        marks |= StaysSuspect;
        return;
      }
      assert(owned.count > 0 && "a trace shows no more counts than it holds");
      examine(owned);
      --owned.count;
    });
    constexpr std::size_t header_values = 3;
    if (owner.standing != (Examined | Doubtful)) values_seen_again_ += header_values + values;
    owner.standing |= marks;
    if (weak_table_ != nullptr && owner.kind == Counted::Kind::Object) take_weak_values(static_cast<Object&>(owner));
  }

  // Those that it holds as a map, and those that it is the key of.
  void take_weak_values(Object& object) {
    weak_table_->for_each_value_of(object, [&](const Object& map, const Object& key, const Value& value) {
      if (!value.is_counted() || value.is_string()) return;
      if (reach_ == Reach::Young || reach_ == Reach::Slice) {
        object.standing |= StaysSuspect;
      } else if (weak_slots_.insert(&value).second) {
        weak_values_.push_back({&map, &key, value.counted()});
        examine(*value.counted());
        --value.counted()->count;
      }
    });
  }

  void revive(Counted& first) {
    const auto enqueue = [this](Counted& node) {
      if (!is_doubtful(node)) return;
      node.standing ^= Doubtful;
      waiting_.push_back(&node);
    };
    enqueue(first);
    while (!waiting_.empty()) {
      Counted& next = *waiting_.back();
      waiting_.pop_back();
      while (!doubtful_.empty() && doubtful_.contains(&next)) weak_values_.push_back(doubtful_.extract(&next).mapped());
      if ((next.standing & HasEdges) == 0) continue;
      for_each_owned(next, [&](Counted& owned) {
        if (!is_examined(owned)) return;
        ++owned.count;
        enqueue(owned);
      });
    }
  }

  // One value may be the key of the next, so each waits for what it needs instead of being asked again and again.
  void revive_weak_values() {
    while (!weak_values_.empty()) {
      const WeakValue weak = weak_values_.back();
      weak_values_.pop_back();
      if (is_doubtful(*weak.map) || is_doubtful(*weak.key)) {
        doubtful_.emplace(is_doubtful(*weak.map) ? weak.map : weak.key, weak);
      } else {
        ++weak.value->count;
        revive(*weak.value);
      }
    }
  }

  void revive_those_with_destructors() {
    for (Counted* each : examined_) {
      if (!is_doubtful(*each) || each->kind != Counted::Kind::Object || !awaits_destructor(static_cast<Object&>(*each)))
        continue;
      each->standing |= StaysSuspect;
      revive(*each);
    }
    revive_weak_values();
  }

  static void settle_standing(Counted& node) {
    const std::uint8_t marks = node.standing;
    node.standing = node.kind == Counted::Kind::Array && (marks & HasEdges) == 0 ? Counted::Leaf : Counted::Watched;
    if ((marks & (StaysSuspect | Doubtful)) == StaysSuspect) suspect(node);
  }

  Vm& vm_;
  const Reach reach_;
  const WeakTable* weak_table_;
  std::size_t values_left_;  // in a slice
  bool is_cut_short_ = false;
  std::vector<Counted*> examined_;
  std::vector<Counted*> waiting_;
  std::size_t values_seen_again_ = 0;
  std::unordered_set<const Value*> weak_slots_;
  std::vector<WeakValue> weak_values_;
  std::unordered_multimap<const Counted*, WeakValue> doubtful_;  // by the map or key that is not yet known to be alive
};

}  // namespace

Findings find_garbage(Vm& vm, Reach reach, bool spares_destructors, std::size_t most_values) {
  return GarbageFinder(vm, reach, most_values).find(spares_destructors);
}

}  // namespace minphp
