// An engine with a database client, and the limits and grants that a test chooses.
#pragma once

#include <cstdlib>

#include "tests/support/engine_fixture.h"

namespace embed_test {

class DatabaseTest : public EngineTest {
 protected:
  explicit DatabaseTest(const char* port_variable) : port_variable_(port_variable) {}

  void SetUp() override {
    const char* given = std::getenv(port_variable_);
    if (given == nullptr) GTEST_SKIP() << port_variable_ << " is not set";
    port = std::stoi(given);
  }

  // The script finds the server's port in PORT.
  void restart(Options options) {
    engine = Engine(capturing(std::move(options)));
    *engine.define_constant("PORT", port);
  }

  [[nodiscard]] Grants server_only() const {
    return {.network = [port = port](const Address& to) { return to.host == "127.0.0.1" && to.port == port; }};
  }

  Kind failure_of(std::string_view code) { return engine.eval<void>(code).error().kind; }

  int port = 0;

 private:
  const char* port_variable_;
};

}  // namespace embed_test
