// A host that answers web requests with a PHP page.
#include <minphp/minphp.h>
#include <minphp/web.h>

#include <iostream>

int main() {
  minphp::Engine engine({.settings = {{"display_errors", "0"}, {"expose_php", "0"}}});
  const minphp::web::Page page{.script = "examples/web_page.php"};

  const minphp::web::Request request{
      .method = "POST",
      .target = "/order?wood=oak",
      .headers = {{"Content-Type", "application/x-www-form-urlencoded"}, {"Cookie", "visits=2"}},
      .body = "planks=12",
      .variables = {{"REMOTE_ADDR", "192.0.2.7"}},
  };
  const minphp::web::Response response = *minphp::web::serve(engine, request, page);
  std::cout << response.status << ' ' << response.reason << '\n';
  for (const auto& [name, value] : response.headers) std::cout << name << ": " << value << '\n';
  std::cout << response.body;

  // The same page, sent as it is printed.
  const minphp::web::Sink sink{
      .on_head = [](const minphp::web::Response& head) { std::cout << head.status << ' ' << head.reason << '\n'; },
      .on_body = [](std::string_view bytes) { return static_cast<bool>(std::cout << bytes); },
  };
  const minphp::web::Response failed = *minphp::web::serve(engine, {.target = "/order"}, page, sink);
  if (failed.error) std::cout << "line " << failed.error->line << " has failed\n";
}
