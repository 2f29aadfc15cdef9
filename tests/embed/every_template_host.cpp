// A host that uses each template of the public headers, and no exception. The tests build it with -fno-exceptions and
// with the oldest Clang. With an argument it makes the mistake of that name.
#include <minphp/minphp.h>

#include <cstdio>
#include <map>
#include <unordered_map>

namespace {

using namespace minphp;

struct Size {
  int width;
  int height;
  bool operator==(const Size&) const = default;
};

struct Counter {
  int add(int amount) { return count += amount; }
  int count = 0;
};

enum class Colour : std::uint8_t { Red, Green };

}  // namespace

template <>
struct minphp::Convert<Size> {
  static Result<Value> to_php(Engine& engine, const Size& size) {
    return engine.value(std::pair(size.width, size.height));
  }
  static Result<Size> from_php(const Value& value) {
    const Result<std::pair<int, int>> sides = value.as<std::pair<int, int>>();
    if (!sides) return sides.error();
    return Size{sides->first, sides->second};
  }
};

namespace {

int failures = 0;

void expect(bool holds, int line = __builtin_LINE()) {
  if (holds) return;
  std::printf("line %d has failed\n", line);
  ++failures;
}

// It comes back as it went, and PHP's `wrong` is refused.
template <typename T>
void expect_round_trip(Engine& engine, const T& value, const std::string& wrong, int line = __builtin_LINE()) {
  const Result<T> back = engine.function("same")->call<T>(value);
  expect(back && *back == value, line);
  const Result<T> refused = engine.eval<T>("return " + wrong + ";");
  expect(!refused && refused.error().kind == Error::Kind::Conversion, line);
}

void convert(Engine& engine) {
  *engine.eval("function same($value) { return $value; }");
  expect_round_trip(engine, true, "1");
  expect_round_trip(engine, std::uint64_t{7}, "-1");
  expect_round_trip(engine, 0.5F, "1e300");
  expect_round_trip(engine, Colour::Green, "256");
  expect_round_trip(engine, std::string("text"), "1");
  expect_round_trip(engine, std::optional<int>(3), "'3'");
  expect_round_trip(engine, std::variant<int, std::string>("a"), "[]");
  expect_round_trip(engine, std::vector<bool>{true, false}, "[0]");
  expect_round_trip(engine, std::vector<Size>{{1, 2}}, "[[1]]");
  expect_round_trip(engine, std::deque<double>{1.5}, "[null]");
  expect_round_trip(engine, std::list<std::string>{"a"}, "[1]");
  expect_round_trip(engine, std::set<int>{1, 2}, "['a']");
  expect_round_trip(engine, std::unordered_set<std::string>{"a"}, "1");
  expect_round_trip(engine, std::array<int, 2>{1, 2}, "[1]");
  expect_round_trip(engine, std::tuple<int, std::string>(1, "a"), "[1, 2]");
  expect_round_trip(engine, std::map<int, Colour>{{1, Colour::Red}}, "['a' => 0]");
  expect_round_trip(engine, std::unordered_map<std::string, std::vector<int>>{{"a", {1}}}, "['a' => [0.5]]");
  expect(!engine.eval<std::function<void()>>("return 1;") && !engine.eval<Generator<int>>("return 1;"));
  expect(!Value(1).as<const char*>());

  Value row = *engine.array();
  expect(row.set("a", 1) && row.append("b") && *row.get<int>("a") == 1);
  expect(row.for_each([](const Value& /*key*/, const Value& /*value*/) {}).has_value());
}

void bind(Engine& engine) {
  *engine.define(
      Class<Counter>("Counter").constructor<>().method("add", &Counter::add).property("count", &Counter::count));
  *engine.define("sum", [](std::span<const int> numbers) { return numbers.size() == 2 ? numbers[0] + numbers[1] : 0; });
  *engine.define("refuse", []() -> Result<int> { return Error("DomainException", "no"); });
  *engine.define("words", [] { return Sequence::of(std::vector<std::string>{"a", "b"}); });
  *engine.define("later", [] {
    const Promise<int> promise;
    promise.resolve(4);
    return promise;
  });
  *engine.define_constant("TWO", 2);
  *engine.set("twice", std::function<int(int)>([](int number) { return 2 * number; }));
  expect(engine.eval<int>("return $twice(sum([1, TWO])) + count([...words()]) + later();").value_or(0) == 12);
  expect(engine.eval("refuse();").error().class_name == "DomainException");

  Counter counter;
  std::array<float, 2> samples{1, 2};
  const Loan lent_counter = *engine.lend(counter);
  const Loan lent_samples = *engine.lend(std::span(samples));
  const Loan lent_text = *engine.lend(std::string_view("abc"));
  const Value work = *engine.eval("return function ($c, $s, $t) { $s[0] = $c->add(count($t)); };");
  expect(work.call<void>(lent_counter, lent_samples, lent_text) && samples[0] == 3);
  expect(engine.create("Counter")->call_method<int>("add", 5).value_or(0) == 5);
  expect(engine.set("shared", std::make_shared<Counter>()) && engine.get<std::shared_ptr<Counter>>("shared"));
  expect(engine.set("owned", std::make_unique<Counter>()) && engine.get<Counter>("owned"));
  expect(engine.eval<std::function<Result<int>(int)>>("return fn($n) => intdiv(1, $n);").value()(0).error().code == 0);
}

void drive(Engine& engine) {
  *engine.eval("function pair() { $sent = yield 1; yield $sent ?? 2; return 3; }");
  int sum = 0;
  for (const int item : *engine.call<Generator<int>>("pair")) sum += item;
  auto pair = *engine.call<Generator<int>>("pair");
  expect(sum == 3 && pair.valid() && *pair.send(5) == 5 && *pair.key<int>() == 1);
  expect(!pair.throw_error({"Exception", "stop"}) && !pair.get_return<int>());

  const Job<int> job = engine.start<int>("same", 6);
  expect(engine.run() && job.result().value_or(0) == 6);
}

}  // namespace

int main(int count, char** arguments) {
  Options refused;
  refused.settings = {{"no_such_setting", "1"}};
  Engine engine = *Engine::make({});
  const std::string_view mistake = count > 1 ? arguments[1] : "";
  if (mistake == "result") return *engine.eval<int>("throw new Exception('oh');");
  if (mistake == "setting") return Engine(refused).has_work() ? 1 : 0;
  if (mistake == "host_function") {
    *engine.define("careless", [](const Value& value) { return *value.as<int>(); });
    return engine.eval("careless('a');") ? 1 : 2;
  }
  expect(Engine::make(refused).error().kind == Error::Kind::Usage);
  convert(engine);
  bind(engine);
  drive(engine);
  return failures;
}
