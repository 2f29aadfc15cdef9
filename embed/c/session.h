// What lies behind a minphp_engine: an Engine, and the handles of its values and jobs.
//
// Each function of the C API is a few lines on the C++ API, inside in_engine(). That checks the engine's handle, notes
// that the engine is in use, and turns whatever is thrown into a status.
#pragma once

#include <absl/container/inlined_vector.h>

#include <memory>
#include <optional>

#include "embed/c/handles.h"
#include "minphp/engine.h"

namespace minphp::api::c {

struct HeldValue {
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

  Values::Entry& hold(Value value) {
    Values::Entry& added = new_entry(values);
    added.item.value = std::move(value);
    return added;
  }
  minphp_value add(Value value) { return handle_of(hold(std::move(value))); }
  Values::Entry& lend(Value value) {
    Values::Entry& added = hold(std::move(value));
    added.item.is_lent = true;
    return added;
  }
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

// The values of a call's arguments, side by side.
class GivenArguments {
 public:
  GivenArguments(const Session& session, const minphp_value* handles, std::size_t count) {
    if (count > 0) required(handles, "arguments");
    for (std::size_t index = 0; index < count; ++index) values_.push_back(session.value(handles[index]));
  }

  void prepend(const Value& value) { values_.insert(values_.begin(), value); }
  [[nodiscard]] detail::Values all() const { return {values_.data(), values_.size()}; }

 private:
  absl::InlinedVector<Value, 8> values_;
};

// Values with handles that last as long as one call of a callback.
class LentValues {
 public:
  explicit LentValues(Session& session) : session_(session) {}
  LentValues(const LentValues&) = delete;
  LentValues& operator=(const LentValues&) = delete;
  ~LentValues() {
    for (const minphp_value handle : handles_) session_.values.remove(*session_.values.find(handle));
  }

  minphp_value add(const Value& value) { return handles_.emplace_back(handle_of(session_.lend(value))); }
  [[nodiscard]] const minphp_value* data() const { return handles_.data(); }
  [[nodiscard]] std::size_t size() const { return handles_.size(); }

 private:
  Session& session_;
  absl::InlinedVector<minphp_value, 8> handles_;
};

}  // namespace minphp::api::c
