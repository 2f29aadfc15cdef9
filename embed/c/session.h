// What lies behind a minphp_engine: an Engine, and the handles of its values and jobs.
//
// Each function of the C API is a few lines on the C++ API, inside in_engine(). That checks the engine's handle, notes
// that the engine is in use, and turns whatever is thrown into a status.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "embed/c/handles.h"
#include "minphp/engine.h"

namespace minphp::api::c {

struct HeldValue {
  // Such a value is no callable either.
  [[nodiscard]] bool owns_nothing() const { return detail::Access::link(value) == nullptr; }

  Value value;
  std::unique_ptr<Function> function;  // what it is as a callable, once that has been looked up for good
  bool is_lent = false;                // to a callback, which must not free it
};

class Session {
 public:
  using Values = HandleTable<HeldValue>;
  enum class Activity : std::uint8_t { Idle, Running, Releasing };

  // Sets the activity for as long as it lasts. One that is parked in a coroutine is always inside another that was
  // Running, so the outermost leaves the session Idle whatever is parked.
  class During {
   public:
    During(Session& session, Activity activity) : now_(session.activity), before_(std::exchange(now_, activity)) {}
    During(const During&) = delete;
    During& operator=(const During&) = delete;
    ~During() { now_ = before_; }

   private:
    Activity& now_;
    Activity before_;
  };

  explicit Session(Options options) : engine(std::move(options)) {}

  [[nodiscard]] Values::Entry& entry(minphp_value value) const { return entry_of(values, value, "value"); }
  // Only until PHP code runs, which may have the host free the handle. Across that, copy it or use pin().
  [[nodiscard]] const Value& value(minphp_value value) const { return entry(value).item.value; }
  [[nodiscard]] Values::Pin pin(minphp_value value) { return {values, entry(value)}; }

  template <typename Given>
  Values::Entry& hold(Given&& value, bool is_lent = false) {
    Values::Entry& added = new_entry(values);
    std::construct_at(&added.item.value, std::forward<Given>(value));
    added.item.is_lent = is_lent;
    return added;
  }
  minphp_value add(Value&& value) { return handle_of(hold(std::move(value))); }
  minphp_value lend(const Value& value) { return handle_of(hold(value, true)); }
  // Ends a function that has a `minphp_value* result`.
  minphp_status give(Result<Value>&& outcome, minphp_value* result) {
    if (!outcome) return fail(outcome.error());
    if (result != nullptr) *result = add(std::move(*outcome));
    return MINPHP_OK;
  }

  // For what a callback cannot do once the engine's destruction has begun.
  Engine& open_engine() {
    if (is_closing) refuse("The engine is being freed");
    return engine;
  }

  minphp_engine handle = 0;
  minphp_value null = 0;  // what a host function's result starts as
  Activity activity = Activity::Idle;
  bool is_closing = false;
  Values values;
  HandleTable<std::optional<Job<>>> jobs;
  Engine engine;  // last, since the callbacks that its destructor runs use the rest
};

struct ListedSession {
  Session* session = nullptr;
  bool takes_interrupts = false;  // not once its destruction has begun, when other threads must keep away from it
};

extern constinit SharedTable<ListedSession> sessions;

inline Session& session_of(minphp_engine engine) { return *entry_of(sessions.table, engine, "engine").item.session; }

template <typename Work>
[[gnu::always_inline]] inline auto with_session(minphp_engine engine, Work& work) {
  Session& session = session_of(engine);
  // The engine may be in the middle of freeing a value.
  if (session.activity == Session::Activity::Releasing) refuse("A releaser may call only minphp_free()");
  const Session::During during(session, Session::Activity::Running);
  return work(session);
}

// `work` takes the session, and returns a status or nothing.
template <typename Work>
[[gnu::always_inline]] inline minphp_status in_engine(minphp_engine engine, Work work) {
  return guarded([&] { return with_session(engine, work); });
}

// For a minphp_new_ function: `make` takes the session, and returns a Value.
template <typename Make>
[[gnu::always_inline]] inline minphp_value new_value(minphp_engine engine, Make make) {
  const auto add = [&make](Session& session) { return session.add(make(session)); };
  return made_by([&] { return with_session(engine, add); });
}

// A negative number that a host has passed as a size_t is beyond this.
inline std::size_t checked_count(std::size_t count) {
  if (count > Session::Values::capacity) refuse("The argument `count` is too large");
  return count;
}

// The arguments of one call, side by side. The usual few take no allocation.
template <typename T>
class ArgumentArray {
 public:
  explicit ArgumentArray(std::size_t most)
      : most_(most), items_(most > few_count ? Allocator().allocate(most) : few_) {}
  ArgumentArray(const ArgumentArray&) = delete;
  ArgumentArray& operator=(const ArgumentArray&) = delete;
  ~ArgumentArray() {
    std::destroy_n(items_, size_);
    if (most_ > few_count) Allocator().deallocate(items_, most_);
  }

  const T& add(const T& item) { return *std::construct_at(items_ + size_++, item); }
  [[nodiscard]] std::span<const T> all() const { return {items_, size_}; }

 private:
  using Allocator = std::allocator<T>;
  static constexpr std::size_t few_count = 8;

  union {
    T few_[few_count];
  };
  std::size_t most_;
  std::size_t size_ = 0;
  T* items_;
};

// The values that the host has given to a call, after `first` if that is not null.
class GivenArguments {
 public:
  GivenArguments(const Session& session, const minphp_value* handles, std::size_t count, const Value* first = nullptr)
      : values_(checked_count(count) + 1) {
    if (count > 0) required(handles, "arguments");
    if (first != nullptr) values_.add(*first);
    for (const minphp_value handle : std::span(handles, count)) values_.add(session.value(handle));
  }

  [[nodiscard]] detail::Values all() const { return {values_.all().data(), values_.all().size()}; }

 private:
  ArgumentArray<Value> values_;
};

// Values with handles that last as long as one call of a callback.
class LentValues {
 public:
  LentValues(Session& session, std::size_t most) : session_(session), handles_(most) {}
  LentValues(const LentValues&) = delete;
  LentValues& operator=(const LentValues&) = delete;
  ~LentValues() {
    for (const minphp_value handle : all()) session_.values.remove(session_.entry(handle));
  }

  minphp_value add(const Value& value) { return handles_.add(session_.lend(value)); }
  [[nodiscard]] std::span<const minphp_value> all() const { return handles_.all(); }

 private:
  Session& session_;
  ArgumentArray<minphp_value> handles_;
};

}  // namespace minphp::api::c
