// Errors as values. An Error is plain data: it may outlive its engine and go to another thread.
//
// The headers also serve a host that is built with -fno-exceptions. Where they would throw an Exception, they then
// print its text to standard error and abort.
#pragma once

#include <cstdint>
#include <exception>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

// Marks the inline functions that differ without exceptions. They get other symbols there, so that the linker never
// gives one part of a program, or the library, the form that was meant for another.
#ifdef __cpp_exceptions
#define MINPHP_BY_EXCEPTION_MODE
#else
#define MINPHP_BY_EXCEPTION_MODE [[gnu::abi_tag("no_exceptions")]]
#endif

namespace minphp::api {

struct Error {
  enum class Kind : std::uint8_t {
    Exception,    // a Throwable that the script did not catch; a syntax error is a ParseError
    Fatal,        // one of PHP's fatal errors
    Exit,         // the script called exit(); `code` is the status
    TimeLimit,    //
    MemoryLimit,  //
    Interrupted,  // by Engine::interrupt()
    Conversion,   // a value does not fit the C++ or PHP type that was asked for
    Usage,        // the host's mistake: a bad signature, a handle whose engine is gone
    StepLimit,    //
    OutputLimit,  //
    Cancelled,    // by Job::cancel()
  };

  Error() = default;
  // What a host function returns, or throws in an Exception, to throw `new $class_name($message, $code)`.
  Error(std::string throwable_class, std::string text, std::int64_t number = 0)
      : class_name(std::move(throwable_class)), message(std::move(text)), code(number) {}

  // Class, message, file, line and trace, much as PHP shows them.
  [[nodiscard]] std::string to_string() const;

  Kind kind = Kind::Exception;
  std::string class_name;  // empty for a fatal error, an exit or a limit
  std::string message;
  std::int64_t code = 0;
  std::string file;  // empty if no script was running
  int line = 0;
  std::string trace;         // as getTraceAsString() gives it
  std::uint64_t origin = 0;  // lets a host function hand the script its own exception object back
};

template <typename Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const Error& error) {
  return stream << error.to_string();
}

// Carries an Error where there is no room for a Result: from `*result`, a range-for or a std::function.
class Exception : public std::exception {
 public:
  explicit Exception(Error error);

  [[nodiscard]] const Error& error() const { return error_; }
  [[nodiscard]] const char* what() const noexcept override;

 private:
  Error error_;
  std::string text_;
};

namespace detail {

// An Error on the heap, or nothing: so that success costs one null pointer.
class Failure {
 public:
  Failure() = default;
  Failure(Error error);
  Failure(const Failure& other) : error_(other.error_ == nullptr ? nullptr : copy(*other.error_)) {}
  Failure(Failure&& other) noexcept : error_(std::exchange(other.error_, nullptr)) {}
  Failure& operator=(Failure other) noexcept {
    std::swap(error_, other.error_);
    return *this;
  }
  ~Failure() {
    if (error_ != nullptr) destroy(error_);
  }

  static Failure adopt(Error* owned) {
    Failure failure;
    failure.error_ = owned;
    return failure;
  }
  [[nodiscard]] Error* leak() { return std::exchange(error_, nullptr); }

  explicit operator bool() const { return error_ != nullptr; }
  MINPHP_BY_EXCEPTION_MODE [[nodiscard]] const Error& error() const {
    if (error_ == nullptr) raise();
    return *error_;
  }
  MINPHP_BY_EXCEPTION_MODE [[noreturn]] void raise() const {
#ifdef __cpp_exceptions
    throw_exception(error_);
#else
    abort_with(error_);
#endif
  }

 private:
  static Error* copy(const Error& error);
  static void destroy(Error* error) noexcept;
  // Null stands for the mistake of asking a success for its error.
  [[noreturn]] static void throw_exception(const Error* error);
  [[noreturn]] static void abort_with(const Error* error);

  Error* error_ = nullptr;
};

}  // namespace detail

// A value or an Error. To ask for the one that is not there throws Exception, or aborts in a host without exceptions.
template <typename T = void>
class [[nodiscard]] Result {
 public:
  template <typename From = T>
    requires(std::is_convertible_v<From, T> && !std::is_same_v<std::remove_cvref_t<From>, Result>)
  Result(From&& value) : value_(std::in_place, std::forward<From>(value)) {}
  template <typename... Arguments>
  explicit Result(std::in_place_t tag, Arguments&&... arguments) : value_(tag, std::forward<Arguments>(arguments)...) {}
  Result(Error error) : failure_(std::move(error)) {}
  Result(detail::Failure failure) : failure_(std::move(failure)) {}

  // Whether there is a value, also in a Result<bool>.
  explicit operator bool() const { return value_.has_value(); }
  [[nodiscard]] bool has_value() const { return value_.has_value(); }
  MINPHP_BY_EXCEPTION_MODE [[nodiscard]] const Error& error() const { return failure_.error(); }

  MINPHP_BY_EXCEPTION_MODE T& value() & {
    if (!value_) failure_.raise();
    return *value_;
  }
  MINPHP_BY_EXCEPTION_MODE const T& value() const& {
    if (!value_) failure_.raise();
    return *value_;
  }
  // By value, so that `for (int n : *engine.eval<std::vector<int>>(...))` does not dangle.
  MINPHP_BY_EXCEPTION_MODE T value() && { return std::move(value()); }
  MINPHP_BY_EXCEPTION_MODE T& operator*() & { return value(); }
  MINPHP_BY_EXCEPTION_MODE const T& operator*() const& { return value(); }
  MINPHP_BY_EXCEPTION_MODE T operator*() && { return std::move(value()); }
  MINPHP_BY_EXCEPTION_MODE T* operator->() { return &value(); }
  MINPHP_BY_EXCEPTION_MODE const T* operator->() const { return &value(); }
  [[nodiscard]] T value_or(T otherwise) const { return value_ ? *value_ : std::move(otherwise); }

  // Passes the error on to a Result of another type without copying it.
  detail::Failure failure() && { return std::move(failure_); }

 private:
  std::optional<T> value_;
  detail::Failure failure_;
};

// `return {};` is success.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : failure_(std::move(error)) {}
  Result(detail::Failure failure) : failure_(std::move(failure)) {}

  explicit operator bool() const { return !failure_; }
  [[nodiscard]] bool has_value() const { return !failure_; }
  MINPHP_BY_EXCEPTION_MODE [[nodiscard]] const Error& error() const { return failure_.error(); }
  MINPHP_BY_EXCEPTION_MODE void value() const {
    if (failure_) failure_.raise();
  }
  MINPHP_BY_EXCEPTION_MODE void operator*() const { value(); }

  detail::Failure failure() && { return std::move(failure_); }

 private:
  detail::Failure failure_;
};

namespace detail {

template <typename T>
inline constexpr bool is_result = false;
template <typename T>
inline constexpr bool is_result<Result<T>> = true;

}  // namespace detail
}  // namespace minphp::api
