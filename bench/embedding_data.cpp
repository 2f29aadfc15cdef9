// What it costs to pass real data between a host and a script, with the default limits on. embedding_data_peer.c does
// the same through Lua's C API. Each line is a name, and the nanoseconds that one crossing takes.
#include <minphp/minphp.h>

#include <cstdio>
#include <map>
#include <unordered_map>

#include "bench/embedding_timer.h"

struct Product {
  std::int64_t id = 0;
  std::string name;
  double price = 0;
  bool in_stock = false;
};

template <>
struct minphp::Convert<Product> {
  static Result<Value> to_php(Engine& engine, const Product& product) {
    Value row = *engine.array();
    *row.set("id", product.id);
    *row.set("name", product.name);
    *row.set("price", product.price);
    *row.set("in_stock", product.in_stock);
    return row;
  }
  static Result<Product> from_php(const Value& row) {
    return Product{*row.get<std::int64_t>("id"), *row.get<std::string>("name"), *row.get<double>("price"),
                   *row.get<bool>("in_stock")};
  }
};

namespace {

constexpr auto script = R"php(
  function accept($data) { return true; }
  function kept() { global $kept; return $kept; }
  function totals() { for ($total = 0;;) $total += yield $total; }
  function naturals() { for ($n = 1;; $n++) yield $n; }
  class Timer { public $left = 0.0; function tick($seconds) { $this->left -= $seconds; } }
)php";

template <typename T>
void cross(minphp::Engine& engine, const std::string& name, const T& data) {
  const minphp::Function accept = *engine.function("accept");
  const minphp::Function kept = *engine.function("kept");
  *engine.set("kept", data);
  REPORT_TIME((name + "_in").c_str(), *accept.call<bool>(data));
  REPORT_TIME((name + "_out").c_str(), const T copy = *kept.call<T>(); KEEP(&copy));
}

template <typename Map>
Map scores(int count) {
  Map map;
  for (int number = 0; number < count; ++number) map["player" + std::to_string(number)] = number;
  return map;
}

void cross_data(minphp::Engine& engine) {
  const Product product{7, "a kettle", 19.5, true};
  cross(engine, "text_60", std::string(60, '-'));
  cross(engine, "text_8k", std::string(8192, '-'));
  cross(engine, "floats_6", std::vector<double>(6, 0.25));
  cross(engine, "floats_5000", std::vector<double>(5000, 0.25));
  cross(engine, "grid_30x30", std::vector(30, std::vector<double>(30, 0.25)));
  cross(engine, "texts_100", std::vector(100, std::string(24, '-')));
  cross(engine, "sorted_map_10", scores<std::map<std::string, std::int64_t>>(10));
  cross(engine, "hash_map_500", scores<std::unordered_map<std::string, std::int64_t>>(500));
  cross(engine, "record", product);
  cross(engine, "records_200", std::vector(200, product));
}

void drive(minphp::Engine& engine) {
  const auto totals = *engine.call<minphp::Generator<std::int64_t>>("totals");
  REPORT_TIME("generator_send", *totals.send(2));

  auto natural = engine.call<minphp::Generator<std::int64_t>>("naturals")->begin();
  REPORT_TIME("generator_item", if (natural != std::default_sentinel) KEEP(*natural); ++natural);

  const minphp::Value timer = *engine.create("Timer");
  REPORT_TIME("method_by_name", *timer.call_method<void>("tick", 0.016));
}

}  // namespace

int main() {
  minphp::Engine engine;
  *engine.eval(script);
  cross_data(engine);
  drive(engine);
}
