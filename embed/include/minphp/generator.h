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

enum class GeneratorStep : std::uint8_t { Current, Key, Valid, Next, Send, Return };

Result<void> check_generator(const Value& value);
Result<Value> step_generator(const Value& generator, GeneratorStep step, const Value& sent = {});
Result<Value> throw_into_generator(const Value& generator, const Error& error);

// Gives the next item, or nothing at the end.
using SequenceSource = std::function<std::optional<Result<Value>>(Link*)>;
Result<Value> make_sequence(Engine& engine, SequenceSource source);

}  // namespace detail

// A handle to a PHP generator that yields T. Its methods are PHP's, and each is one entry into the engine.
template <typename T = Value>
class Generator {
 public:
  // Goes on from where the generator is. It throws Exception if the script fails.
  class Iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(const Generator& generator) : generator_(&generator) {}
    T operator*() const { return *generator_->current(); }
    Iterator& operator++() {
      *generator_->next();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const { return !*generator_->template step<bool>(Step::Valid); }

   private:
    const Generator* generator_;
  };

  Generator() = default;

  // Whether it stands at a yield. Unlike the other methods this is a plain bool, for loops: if starting the generator
  // fails, it is false and error() says why.
  [[nodiscard]] bool valid() {
    Result<bool> is_valid = step<bool>(Step::Valid);
    if (is_valid) return *is_valid;
    failure_ = std::move(is_valid).failure();
    return false;
  }
  [[nodiscard]] const Error* error() const { return failure_ ? &failure_.error() : nullptr; }

  [[nodiscard]] Result<T> current() const { return step<T>(Step::Current); }
  template <typename K = Value>
  [[nodiscard]] Result<K> key() const {
    return step<K>(Step::Key);
  }
  Result<void> next() const { return step<void>(Step::Next); }
  // These give what it yields next, or nothing if it has finished.
  template <typename Sent>
  Result<std::optional<T>> send(Sent&& sent) const {
    Result<Value> converted = detail::to_php(detail::Access::link(generator_), std::forward<Sent>(sent));
    if (!converted) return std::move(converted).failure();
    return yielded(detail::step_generator(generator_, Step::Send, *converted));
  }
  Result<std::optional<T>> throw_error(const Error& error) const {
    return yielded(detail::throw_into_generator(generator_, error));
  }
  template <typename R = Value>
  [[nodiscard]] Result<R> get_return() const {
    return step<R>(Step::Return);
  }

  [[nodiscard]] Iterator begin() const { return Iterator(*this); }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  friend struct Convert<Generator>;
  using Step = detail::GeneratorStep;

  template <typename R>
  Result<R> step(Step which) const {
    return detail::from_result<R>(detail::step_generator(generator_, which));
  }
  Result<std::optional<T>> yielded(Result<Value> value) const {
    if (value && value->is_null() && !step<bool>(Step::Valid).value_or(false)) return std::optional<T>();
    Result<T> item = detail::from_result<T>(std::move(value));
    if (!item) return std::move(item).failure();
    return std::optional<T>(*std::move(item));
  }

  Value generator_;
  detail::Failure failure_;
};

template <typename T>
struct Convert<Generator<T>> {
  static constexpr std::string_view php_type = "Generator";
  static Result<Value> to_php(Engine& /*engine*/, const Generator<T>& generator) { return generator.generator_; }
  static Result<Generator<T>> from_php(const Value& value) {
    *detail::check_generator(value);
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
    return detail::make_sequence(engine, std::move(sequence.source_));
  }
};

}  // namespace minphp::api
