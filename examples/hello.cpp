// Gives a script one function, runs it, and reads the result.
#include <minphp/minphp.h>

#include <iostream>

int main() {
  minphp::Engine engine;
  *engine.define("greet(string $name, string $mark = '!'): string",
                 [](const std::string& name, const std::string& mark) { return "Hello, " + name + mark; });

  const minphp::Result<std::string> text = engine.eval<std::string>("return strtoupper(greet('world'));");
  if (!text) {
    std::cerr << text.error() << '\n';
    return 1;
  }
  std::cout << *text << '\n';
}
