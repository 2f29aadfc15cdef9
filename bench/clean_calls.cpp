// What it costs to start each call from a checkpoint, and whether memory stays flat over a million rounds of each of
// the things that a long-lived host does. The pages need Debian's php-twig.
#include <minphp/minphp.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "bench/embedding_timer.h"

namespace {

using minphp::Engine;

constexpr auto twig_folder = "/usr/share/php/Twig";
constexpr auto shop = R"php(
  require '/usr/share/php/Twig/autoload.php';
  function page() {
    static $twig = new Twig\Environment(new Twig\Loader\ArrayLoader([
      'base' => '<title>{% block title %}{% endblock %}</title>{% block body %}{% endblock %}',
      'list' => '{% extends "base" %}{% block title %}{{ user|title }}{% endblock %}{% block body %}'
              . '{% for row in rows %}<tr><td>{{ row.name }}<td>{{ row.price|number_format(2) }}{% endfor %}{% endblock %}',
    ]));
    $rows = array_map(fn($n) => ['name' => "item <$n>", 'price' => $n * 1.5], range(1, 20));
    return $twig->render('list', ['user' => 'guest', 'rows' => $rows]);
  }
)php";

Engine engine_with_twig() {
  Engine engine({.grants = {.read = {twig_folder}}, .on_diagnostic = [](const minphp::Diagnostic& /*unused*/) {}});
  *engine.eval(shop);
  return engine;
}

void time_pages() {
  REPORT_TIME("page_in_a_new_engine", KEEP(engine_with_twig().call<std::string>("page")->size()));
  Engine engine = engine_with_twig();
  *engine.checkpoint();
  REPORT_TIME("restore_and_page_from_before_twig_is_loaded", *engine.call<std::string>("page"), *engine.restore());
  *engine.call("page");
  REPORT_TIME("page_without_restore", *engine.call<std::string>("page"));
  *engine.checkpoint();
  REPORT_TIME("restore_and_page", *engine.call<std::string>("page"), *engine.restore());
}

double resident_megabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

template <typename Round>
void soak(const char* name, int rounds, Round round) {
  const double start = thread_nanoseconds();
  printf("%s: MB resident at each fifth", name);
  for (int number = 1; number <= rounds; ++number) {
    round(std::to_string(number));
    if (number % (rounds / 5) == 0) printf(" %.1f", resident_megabytes());
  }
  printf("; %.1f us a round\n", (thread_nanoseconds() - start) / rounds / 1e3);
  fflush(stdout);
}

minphp::Source unit_file(const std::string& version) {
  return {"<?php const LABEL = 'v" + version + "'; function speed() { return " + version +
              "; } class Unit { public $x = 0; function walk() { for (;;) yield $this->x += speed(); } }",
          "unit.php"};
}

std::string rule(const std::string& number) {
  return "function rule_" + number + "() { return " + number + "; } const LIMIT_" + number + " = 1; class Rule" +
         number + " extends Unit { function apply() { return rule_" + number + "() + speed(); } } return (new Rule" +
         number + ")->apply();";
}

void soak_all(int rounds) {
  Engine engine;
  *engine.run(*minphp::Script::compile(unit_file("0")));
  *engine.eval("$unit = new Unit;");
  soak("reload", rounds, [&](const std::string& number) {
    *engine.eval("$walk = $unit->walk(); $walk->next();");
    *engine.reload(unit_file(number));
  });
  *engine.eval("unset($walk);");
  soak("checkpoint", rounds, [&](const std::string& /*number*/) {
    *engine.checkpoint();
    *engine.eval("$unit->walk()->current(); $cycle = new stdClass; $cycle->self = $cycle;");
    *engine.restore();
  });
  soak("distinct rules", rounds, [&](const std::string& number) {
    *engine.eval(rule(number));
    *engine.restore();
  });
  soak("all three", rounds, [&](const std::string& number) {
    *engine.checkpoint();
    *engine.eval(rule(number));
    *engine.reload(unit_file(number));
    *engine.restore();
  });
}

}  // namespace

int main(int count, char** arguments) {
  soak_all(count > 1 ? std::stoi(arguments[1]) : 1'000'000);
  if (std::filesystem::exists(twig_folder)) time_pages();
}
