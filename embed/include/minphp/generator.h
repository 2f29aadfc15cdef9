// Lazy sequences both ways: a script's generators for the host, and the host's sequences for a script.
#pragma once

#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <utility>

#include "minphp/convert.h"

namespace minphp::api {
namespace detail {

enum class GeneratorPart : std::uint8_t { Current, Key, Valid, Return };

// The tag of what send_to_generator() and throw_into_generator() give if the generator has finished.
inline constexpr std::uint32_t finished = 1;

Failure check_generator(const Value& value);
template <GeneratorPart part>
CallResult look_at_generator(const Value& generator);
CallResult advance_generator(const Value& generator);
// It takes over the count of `sent`.
CallResult send_to_generator(const Value& generator, Slot sent);
CallResult throw_into_generator(const Value& generator, const Error& error);

// Gives the next item, or nothing at the end.
using SequenceSource = std::function<std::optional<Result<Value>>(Link*)>;
Result<Value> make_sequence(Engine& engine, SequenceSource source);

}  // namespace detail

// A handle to a PHP generator that yields T. Its methods are PHP's, and each that runs it is one entry into the engine.
template <typename T = Value>
class Generator {
 public:
  class Iterator;

  Generator() = default;

  // Whether it stands at a yield. Unlike the other methods this is a plain bool, for loops: if starting the generator
  // fails, it is false and error() says why.
  [[nodiscard]] bool valid() {
    Result<bool> is_valid = look<bool, Part::Valid>();
    if (is_valid) return *is_valid;
    failure_ = std::move(is_valid).failure();
    return false;
  }
  [[nodiscard]] const Error* error() const { return failure_ ? &failure_.error() : nullptr; }

  [[nodiscard]] Result<T> current() const { return look<T, Part::Current>(); }
  template <typename K = Value>
  [[nodiscard]] Result<K> key() const {
    return look<K, Part::Key>();
  }
  Result<void> next() const { return detail::from_call_result<void>(detail::advance_generator(generator_), nullptr); }
  // These give what it yields next, or nothing if it has finished.
  template <typename Sent>
  [[gnu::always_inline]] Result<std::optional<T>> send(Sent&& sent) const {
    detail::Link* const link = detail::Access::link(generator_);
    if constexpr (detail::Number<std::remove_cvref_t<Sent>>) {
      return yielded(detail::send_to_generator(generator_, detail::slot_of(sent)), link);
    } else {
      Result<Value> converted = detail::to_php(link, std::forward<Sent>(sent));
      if (!converted) return std::move(converted).failure();
      return yielded(detail::send_to_generator(generator_, detail::Access::leak(*converted)), link);
    }
  }
  Result<std::optional<T>> throw_error(const Error& error) const {
    detail::Link* const link = detail::Access::link(generator_);
    return yielded(detail::throw_into_generator(generator_, error), link);
  }
  template <typename R = Value>
  [[nodiscard]] Result<R> get_return() const {
    return look<R, Part::Return>();
  }

  [[nodiscard]] Iterator begin() const { return Iterator(*this); }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  friend struct Convert<Generator>;
  using Part = detail::GeneratorPart;

  // The link is read first, since the script may have the host drop this handle.
  template <typename R, Part part>
  [[gnu::always_inline]] Result<R> look() const {
    detail::Link* const link = detail::Access::link(generator_);
    return detail::from_call_result<R>(detail::look_at_generator<part>(generator_), link);
  }
  [[gnu::always_inline]] static Result<std::optional<T>> yielded(detail::CallResult given, detail::Link* link) {
    if (given.tag == detail::finished) return std::optional<T>();
    Result<T> item = detail::from_call_result<T>(given, link);
    if (!item) return std::move(item).failure();
    return Result<std::optional<T>>(std::in_place, std::in_place, std::move(*item));
  }

  Value generator_;
  detail::Failure failure_;
};

// Goes on from where the generator is, and holds it. If the script fails, it does as `*result` does.
template <typename T>
class Generator<T>::Iterator {
 public:
  using value_type = T;
  using difference_type = std::ptrdiff_t;

  explicit Iterator(Generator generator) : generator_(std::move(generator)) {}
  MINPHP_BY_EXCEPTION_MODE T operator*() const { return *generator_.current(); }
  MINPHP_BY_EXCEPTION_MODE Iterator& operator++() {
    *generator_.next();
    return *this;
  }
  MINPHP_BY_EXCEPTION_MODE void operator++(int) { ++*this; }
  MINPHP_BY_EXCEPTION_MODE bool operator==(std::default_sentinel_t) const {
    return !*generator_.template look<bool, Part::Valid>();
  }

 private:
  Generator generator_;
};

template <typename T>
struct Convert<Generator<T>> {
  static constexpr std::string_view php_type = "Generator";
  static Result<Value> to_php(Engine& /*engine*/, const Generator<T>& generator) {
    if (detail::Access::link(generator.generator_) == nullptr) return detail::engine_is_gone();
    return generator.generator_;
  }
  static Result<Generator<T>> from_php(const Value& value) {
    if (detail::Failure failure = detail::check_generator(value)) return failure;
    Generator<T> generator;
    generator.generator_ = value;
    return generator;
  }
};

// What a host function returns for a script to go through once, with foreach. Items are made as they are asked for.
class Sequence {
 public:
  // `next` returns a std::optional, which is empty at the end. The script owns it from now on.
  template <std::invocable Next>
  explicit Sequence(Next next)
      : source_([shared = std::make_shared<Next>(std::move(next))](detail::Link* link) {
          auto item = (*shared)();
          return item ? std::optional(detail::to_php(link, std::move(*item))) : std::nullopt;
        }) {}

  // The items of a container or a view, which the sequence keeps.
  template <typename Range>
  static Sequence of(Range range) {
    auto kept = std::make_shared<Range>(std::move(range));
    return Sequence([kept, position = kept->begin()]() mutable {
      std::optional<std::iter_value_t<decltype(position)>> item;
      if (position != kept->end()) {
        item.emplace(*position);
        ++position;
      }
      return item;
    });
  }

 private:
  friend struct Convert<Sequence>;

  detail::SequenceSource source_;
};

template <>
struct Convert<Sequence> {
  static Result<Value> to_php(Engine& engine, Sequence sequence) {
    if (!sequence.source_) return detail::moved_from();
    return detail::make_sequence(engine, std::move(sequence.source_));
  }
};

}  // namespace minphp::api
