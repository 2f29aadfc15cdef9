// The values that back-references name. Each value in a serialized text has a number, counted from 1.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/sdk/builtin.h"

namespace minphp {

class WrittenValues final : public Managed {
 public:
  // What stands for an object that serialized itself as null.
  static constexpr std::int64_t written_as_null = -1;

  explicit WrittenValues(Heap& heap) : entries_(heap), index_(heap) {}

  // The number of an object or a reference, which is 0 until it is set. It lasts until the next call.
  std::int64_t& number_of(Counted& shared);

  std::int64_t last_number = 0;

 private:
  struct Entry {
    Ref<Counted> shared;  // held, so that no address is used again
    std::int64_t number;
  };

  std::uint32_t& cell_for(const Counted& shared);

  HeapVector<Entry> entries_;
  HeapVector<std::uint32_t> index_;  // a hash table by address, at most half full: an entry's position plus 1, or 0
};

class ReadValues final : public Managed {
 public:
  struct Options {
    std::optional<Array> allowed_classes;  // lower-case names as keys; nothing allows all
    std::int64_t max_depth = 0;            // 0 for any
    std::int64_t depth = 0;
  };
  struct Numbered {
    std::int64_t number;
    Value value;
    bool is_broken = false;
  };
  struct Awakening {
    ObjectRef object;
    Value data;  // for __unserialize(); undefined for __wakeup()
  };

  explicit ReadValues(Heap& heap) : numbered(heap), awakenings(heap) {}

  Options options;
  std::int64_t last_number = 0;
  Array shared_numbers;           // as keys, those that an "R:" somewhere in the text names
  HeapVector<Numbered> numbered;  // the objects, and a reference for each shared number; ascending
  HeapVector<Awakening> awakenings;
};

struct UnserializeSettings final : LastingState {
  std::int64_t max_depth = 4096;
};

// What the next Serializer or Unserializer of this coroutine joins. It is set only while a Serializable method runs.
struct NestedSerialization final : ScratchState {
  Ref<WrittenValues> written;
  Ref<ReadValues> read;
};

// Calls a method while `slot` holds `shared`.
template <typename Values>
Value call_sharing(Vm& vm, Ref<Values>& slot, Values& shared, Object& object, std::string_view method,
                   Arguments arguments = {}) {
  slot = Ref<Values>(&shared);
  Value result = call_method(vm, object, method, arguments);
  slot = nullptr;
  return result;
}

inline bool refuses_serialization(const Class& klass) {
  return klass.has(Class::Unserializable) || klass.is(modifier::is_anonymous);
}

// Raises "name(): " and the message, under the name of the built-in that is running.
void raise_in_builtin(Vm& vm, int level, TextPieces message);

}  // namespace minphp
