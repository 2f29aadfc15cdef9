// One PHP engine, with its own globals, classes, memory and limits.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minphp/api.h"
#include "minphp/async.h"
#include "minphp/class.h"
#include "minphp/generator.h"
#include "minphp/options.h"
#include "minphp/script.h"

namespace minphp::api {

// One thread at a time may use an engine and its handles; only interrupt() is for any thread. Engines share nothing.
// Host and script may call each other to any depth. Output reaches the host by the time that a call returns.
class Engine {
 public:
  Engine() : Engine(Options{}) {}
  // If a setting is refused, this does as `*result` does, and make() gives the error.
  [[gnu::always_inline]] explicit Engine(Options options) : Engine(*make(std::move(options))) {}
  [[nodiscard]] static Result<Engine> make(Options options);
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  // Runs the script's shutdown functions and destructors, within the time limit.
  ~Engine();

  // Runs code that starts without `<?php`, in the global scope, and gives what it returns.
  template <typename T = Value>
  Result<T> eval(std::string_view code) {
    return detail::from_result<T>(run_code(code));
  }
  template <typename T = Value>
  Result<T> run(const Script& script) {
    return detail::from_result<T>(run_script(script));
  }
  // The host reads the file, so it needs no grant.
  template <typename T = Value>
  Result<T> run_file(const std::string& path) {
    return detail::from_result<T>(run_path(path));
  }

  // `name` is a function or "Class::method".
  template <typename T = Value, typename... Arguments>
  Result<T> call(std::string_view name, Arguments&&... arguments) {
    return detail::with_arguments<T>(
        link_, [&](detail::Values values) { return invoke(name, values); }, std::forward<Arguments>(arguments)...);
  }
  [[nodiscard]] Result<Function> function(std::string_view name) { return detail::from_result<Function>(value(name)); }
  // PHP's `new`.
  template <typename... Arguments>
  Result<Value> create(std::string_view class_name, Arguments&&... arguments) {
    return detail::with_arguments<Value>(
        link_, [&](detail::Values values) { return instantiate(class_name, values); },
        std::forward<Arguments>(arguments)...);
  }

  // A global variable, named without its `$`. A missing one is null.
  template <typename T = Value>
  [[nodiscard]] Result<T> get(std::string_view name) {
    return detail::from_result<T>(read_global(name));
  }
  template <typename T>
  Result<void> set(std::string_view name, T&& given) {
    Result<Value> converted = value(std::forward<T>(given));
    return converted ? write_global(name, *converted) : std::move(converted).failure();
  }

  // Gives scripts a function. `signature` is PHP's, as in "clamp(int $n, int $limit = 10): int", or just a name, which
  // takes its types from C++. A variadic parameter is a std::vector. The engine keeps the callable, and itself fills a
  // parameter that is an Engine& or a Data<T>.
  template <typename Callable>
  Result<void> define(std::string_view signature, Callable callable) {
    return define_function(signature, detail::bind(std::move(callable)));
  }
  template <typename T>
  Result<void> define(const Class<T>& bound) {
    return define_class(bound.description_);
  }
  template <typename T>
  Result<void> define(const Enum<T>& bound) {
    return define_class(bound.description_);
  }
  // After an error the engine has none of it.
  Result<void> define(const Api& api);
  template <typename T>
  Result<void> define_constant(std::string_view name, T&& given) {
    Result<Value> converted = value(std::forward<T>(given));
    return converted ? define_value(name, *converted) : std::move(converted).failure();
  }
  // A PHP file that declares all that the host has defined, for editors and static analysers.
  [[nodiscard]] Result<std::string> stubs();

  // Keeps one piece of the host's own data of each type, for host functions. A raw pointer must outlive the engine.
  template <typename T>
  void set_data(T data) {
    if constexpr (std::is_pointer_v<T>) {
      set_data(std::shared_ptr<std::remove_pointer_t<T>>(std::shared_ptr<void>(), data));
    } else if constexpr (detail::is_owning_pointer<T>) {
      static_assert(!std::is_const_v<typename T::element_type>, "Any host function can ask to change the data");
      keep_data(&detail::type_key<typename T::element_type>, std::move(data));
    } else {
      set_data(std::make_shared<T>(std::move(data)));
    }
  }
  // An error unless the engine has data of exactly this type.
  template <typename T>
  [[nodiscard]] Result<T*> data() const {
    Result<std::shared_ptr<void>> found = detail::data_of(link_, &detail::type_key<std::remove_const_t<T>>);
    if (!found) return std::move(found).failure();
    return static_cast<T*>(found->get());
  }

  template <typename T>
  [[nodiscard]] Result<Value> value(T&& given) {
    return detail::to_php(link_, std::forward<T>(given));
  }
  // An empty array, to fill with Value::set() and Value::append().
  [[nodiscard]] Result<Value> array() { return detail::make_array(*this, 0); }
  // Lends an instance of a bound class, which must outlive the loan. Scripts cannot change a const one.
  template <typename T>
  [[nodiscard]] Result<Loan> lend(T& object) {
    using Plain = std::remove_const_t<T>;
    Result<Value> lent = detail::make_object(
        *this, {&detail::type_key<Plain>, const_cast<Plain*>(std::addressof(object)), nullptr, 0, std::is_const_v<T>});
    if (!lent) return std::move(lent).failure();
    return Loan(*std::move(lent));
  }
  // Lends bytes or numbers as a Minphp\Buffer, without a copy. They must stay where they are until the loan ends.
  template <typename T, std::size_t extent>
  [[nodiscard]] Result<Loan> lend(std::span<T, extent> elements) {
    Result<Value> lent = detail::lend_buffer(*this, elements.data(), elements.size());
    if (!lent) return std::move(lent).failure();
    return Loan(*std::move(lent));
  }
  template <typename Traits>
  [[nodiscard]] Result<Loan> lend(std::basic_string_view<char, Traits> bytes) {
    return lend(std::span<const char>(bytes.data(), bytes.size()));
  }

  // Queues a call as a coroutine, and runs none of it. `callable` is a name, a Function or a Value.
  template <typename T = Value, typename Callable, typename... Arguments>
  Job<T> start(const Callable& callable, Arguments&&... arguments) {
    Job<T> job;
    Result<void> queued = detail::with_arguments<void>(
        link_, [&](detail::Values values) { return queue(job.state_, values); }, callable,
        std::forward<Arguments>(arguments)...);
    if (!queued) job.state_->emplace(std::move(queued).failure());
    return job;
  }
  template <typename T = Value>
  Job<T> start(const Script& script) {
    return start<T>(runner_of(script));
  }
  // Waits until all coroutines, tasks and timers have ended.
  Result<void> run();
  // Gives each coroutine that is ready a turn, and never waits.
  Result<void> poll();
  // Returns once the budget is spent, whatever the scripts do. Those that have not had their turn come first next time.
  Result<void> poll(Seconds budget);
  // Whether any coroutine, task or timer is left.
  [[nodiscard]] bool has_work() const;
  // A host with a loop of its own calls poll() when this is readable, or when next_deadline() has come. The engine
  // owns the descriptor, which stays the same.
  [[nodiscard]] Result<int> descriptor();
  // It has passed if a coroutine is ready, and is nothing if only the descriptor can bring work. While the script
  // waits for a signal, it is at most 50 ms away.
  [[nodiscard]] std::optional<std::chrono::steady_clock::time_point> next_deadline() const;

  // Notes all that scripts can change, in place of any earlier checkpoint.
  Result<void> checkpoint();
  // Goes back to the checkpoint. The code that has been loaded since is undeclared, but stays linked and compiled.
  Result<void> restore();

  // Replaces the functions and methods of a file that has been run, and runs none of it. After an error nothing has
  // changed.
  Result<void> reload(const Source& source);
  Result<void> reload_file(const std::string& path);

  // For the entries that follow.
  void set_time_limit(Seconds limit);
  // An error unless the engine counts steps: see Options::step_limit.
  Result<void> set_step_limit(std::uint64_t steps);
  // In the last entry, or so far in the one in progress.
  [[nodiscard]] std::uint64_t steps_used() const;
  // False if the script already holds more.
  bool set_memory_limit(std::size_t bytes);
  [[nodiscard]] std::size_t memory_used() const;
  // For a spare moment: frees cycles for about that long, and gives how many values it has freed.
  Result<std::size_t> collect_garbage(Seconds budget = no_time_limit);
  // For a host that calls in from a fiber of its own: that fiber's stack. Without arguments, the thread's again.
  void set_stack(void* lowest = nullptr, std::size_t bytes = 0);
  // Ends the entry in progress, or else the next that runs PHP code, with Error::Kind::Interrupted.
  void interrupt();
  // For the handler of a signal that is to end the process, on the thread that uses the engine. It calls `heir` with
  // the output that the engine still holds: at once or, if the signal has struck in a write, when that has ended.
  // `heir` must end the process.
  void surrender_output(void (*heir)(std::string_view bytes));

  // Runs a script from start to end as `php` does, with $argv and $_SERVER, and gives its exit status. Errors are
  // printed rather than returned. `arguments` starts with the script's name. The engine runs nothing afterwards.
  int run_program(const Source& source, const std::vector<std::string>& arguments);
  // As `php -l`: prints the errors that show without running the source, and says whether there were none.
  bool check(const Source& source);
  // The signature of a function, as `php --rf` prints it.
  [[nodiscard]] std::optional<std::string> describe_function(std::string_view name);

 private:
  friend class detail::Core;

  Engine(Options&& options, Result<void>& configured);

  Result<Value> run_code(std::string_view code);
  Result<Value> run_script(const Script& script);
  Result<Value> run_path(const std::string& path);
  Result<Value> invoke(std::string_view name, detail::Values arguments);
  Result<Value> instantiate(std::string_view class_name, detail::Values arguments);
  Result<Value> read_global(std::string_view name);
  Result<void> write_global(std::string_view name, const Value& value);
  Result<void> add_constant(std::string_view name, const Value& value);
  Result<Value> queue(const std::shared_ptr<detail::JobState>& job, detail::Values callable_and_arguments);
  std::function<Result<Value>()> runner_of(const Script& script);
  Result<void> define_function(std::string_view signature, std::shared_ptr<detail::HostFunction> function);
  Result<void> define_class(const detail::ClassDescription& description);
  Result<void> define_value(std::string_view name, const Value& value);
  void keep_data(const void* type, std::shared_ptr<void> data);

  detail::Link* link_;  // null after a move
};

}  // namespace minphp::api
