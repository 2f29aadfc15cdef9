// Pricing rules that a shop writes in PHP, over the host's own classes.
#include <minphp/minphp.h>

#include <iostream>
#include <stdexcept>

struct Item {
  std::string name;
  int cents;
};

struct Order {
  [[nodiscard]] int total() const {
    int cents = 0;
    for (const Item& item : items) cents += item.cents;
    return cents * (100 - discount) / 100;
  }
  void add(const Item& item) { items.push_back(item); }
  void set_discount(int percent) {
    if (percent < 0 || percent > 50) throw std::invalid_argument("A discount is 0 to 50 per cent");
    discount = percent;
  }

  std::string country;
  std::vector<Item> items;
  int discount = 0;
};

constexpr auto rules = R"php(
  return [
    'gift' => function (Order $order) {
      if ($order->total() >= 5000) $order->add(new Item('tote bag', 0));
    },
    'sale' => function (Order $order) {
      $order->discount = $order->country === 'NL' ? 10 : 80;
    },
  ];
)php";

int main() {
  minphp::Engine engine;
  *engine.define(minphp::Class<Item>("Item")
                     .constructor<std::string, int>("string $name, int $cents")
                     .readonly("name", &Item::name)
                     .readonly("cents", &Item::cents));
  *engine.define(minphp::Class<Order>("Order")
                     .readonly("country", &Order::country)
                     .readonly("items", &Order::items)
                     .property("discount", &Order::discount, &Order::set_discount)
                     .method("total(): int", &Order::total)
                     .method("add(Item $item): void", &Order::add));
  const minphp::Value all_rules = *engine.eval(rules);

  for (Order order : {Order{"NL", {{"boots", 9000}}}, Order{"FR", {{"socks", 800}}}}) {
    // A rule that keeps the order gets an Error when it uses it after this block.
    const minphp::Loan lent = *engine.lend(order);
    *all_rules.for_each([&](const minphp::Value& name, const minphp::Value& rule) {
      if (const auto applied = rule.call(lent); !applied) {
        std::cout << *name.as<std::string>() << " failed on line " << applied.error().line << ": "
                  << applied.error().message << '\n';
      }
    });
    std::cout << order.country << ": " << order.items.size() << " items, " << order.total() << " cents\n";
  }
}
