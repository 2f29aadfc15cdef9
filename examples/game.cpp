// A game whose units are C++ and whose behaviour is PHP, which is edited while it runs.
#include <minphp/minphp.h>

#include <iostream>

namespace {

using namespace std::chrono_literals;

struct Vec {
  Vec operator+(const Vec& other) const { return {x + other.x, y + other.y}; }
  double x = 0;
  double y = 0;
};

struct Unit {
  Vec position;
  std::function<void()> on_arrival;
};

// The file as it is after each time that it is saved.
minphp::Source saved(const std::string& speed, const std::string& more_members = "") {
  const std::string text =
      "<?php const SPEED = " + speed + "; class Brain { public $steps = 0; " + more_members + R"php(
      function step(Unit $unit) { $unit->position += new Vec(SPEED, 0); $this->steps++; }
    }
    function patrol(Unit $unit) {
      $brain = new Brain;
      try {
        for (;; Co::sleep(0)) $brain->step($unit);
      } finally {
        echo "the patrol has ended after $brain->steps steps\n";
      }
    }
    function brood() { for (;;); }
    function decorate() { $flag = new Unit; $flag->position->y = 5; $flag->onArrival = fn() => $flag; }
  )php";
  return {text, "units.php"};
}

}  // namespace

int main() {
  minphp::Engine engine(
      {.on_output = [](std::string_view bytes) { std::cout << bytes; }, .postpones_collection = true});
  *engine.define(minphp::Class<Vec>("Vec")
                     .constructor<double, double>("float $x, float $y")
                     .property("x", &Vec::x)
                     .property("y", &Vec::y)
                     .operation("+", &Vec::operator+));
  *engine.define(minphp::Class<Unit>("Unit")
                     .constructor<>()
                     .property("position", &Unit::position)
                     .property("onArrival", &Unit::on_arrival));
  *engine.run(*minphp::Script::compile(saved("1")));

  Unit guard;
  const minphp::Loan lent = *engine.lend(guard);
  const minphp::Job<> patrol = engine.start("patrol", lent);
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) *engine.poll(1s);
    std::cout << "the guard is at " << guard.position.x << '\n';
  };
  play(3);

  for (const minphp::Source& source : {saved("10"), saved("20", "public $mood;"), saved("30 +")}) {
    if (const minphp::Result<void> reloaded = engine.reload(source); !reloaded) {
      std::cout << reloaded.error().message << '\n';
    }
    play(1);
  }
  patrol.cancel(1s);

  const minphp::Job<> hog = engine.start("brood");
  for (int frame = 0; frame < 3; ++frame) *engine.poll(2ms);
  std::cout << "a script that never gives way has " << (hog.is_done() ? "ended" : "only been put off") << '\n';
  hog.cancel();

  *engine.call("decorate");
  std::cout << "a spare moment has freed " << *engine.collect_garbage(1s) << " objects\n";
}
