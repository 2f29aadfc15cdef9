// A host that links the module of greeting.cpp.
#include <minphp/minphp.h>

namespace minphp::inline api::modules {
const Module* greeting();
}  // namespace minphp::inline api::modules

int main() {
  minphp::Engine engine({.modules = {minphp::modules::greeting()}});
  *engine.eval(R"php(
    $tally = new Tally();
    $tally->add(40);
    $tally->add(2);
    echo greet(), ' ', $tally->total(), "\n";
  )php");
}
