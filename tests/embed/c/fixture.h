// An engine of the C API, and short ways to its values.
#pragma once

#include <gtest/gtest.h>
#include <minphp/minphp_c.h>

#include <functional>
#include <list>
#include <span>
#include <string>

namespace minphp::test {

// The last error as "Class: message", if the status is the one expected.
inline std::string error_if(minphp_status expected, minphp_status status) {
  if (status != expected || minphp_error_status() != expected) {
    return "the status " + std::to_string(status) + ", after " + minphp_error_message();
  }
  return std::string(minphp_error_class()) + ": " + minphp_error_message();
}

inline std::string misuse(minphp_status status) { return error_if(MINPHP_USAGE, status); }
inline std::string misuse(std::uint64_t made) { return made == 0 ? misuse(minphp_error_status()) : "a handle"; }

inline const std::string dead_value =
    "Error: The value handle is not valid: it has been freed, or is not one of this engine's";
inline const std::string dead_engine =
    "Error: The engine handle is not valid: it has been freed, or is another kind of handle";

class CApi : public ::testing::Test {
 protected:
  using Body = std::function<minphp_status(std::span<const minphp_value> arguments, minphp_value* result)>;

  void SetUp() override {
    minphp_options_on_output(options, append, &output);
    restart();
  }
  void TearDown() override {
    minphp_free_engine(engine);
    minphp_free_options(options);
  }

  // With the options as they now are.
  void restart() {
    minphp_free_engine(engine);
    engine = minphp_new_engine(options);
    ASSERT_NE(engine, 0U) << minphp_error_message();
  }

  static void append(void* text, const char* bytes, std::size_t size) {
    static_cast<std::string*>(text)->append(bytes, size);
  }
  static minphp_status run_body(minphp_engine /*engine*/, void* body, const minphp_value* arguments, std::size_t count,
                                minphp_value* result) {
    return (*static_cast<Body*>(body))({arguments, count}, result);
  }

  minphp_status define(const char* signature, Body body) {
    return minphp_define(engine, signature, run_body, &bodies.emplace_back(std::move(body)), nullptr);
  }
  minphp_value eval(const char* code) {
    minphp_value result = 0;
    EXPECT_EQ(minphp_eval(engine, code, &result), MINPHP_OK) << minphp_error_message();
    return result;
  }
  minphp_value string(std::string_view bytes) { return minphp_new_string(engine, bytes.data(), bytes.size()); }
  minphp_value integer(std::int64_t number) { return minphp_new_int(engine, number); }
  std::string text(minphp_value value) {
    const char* bytes = "";
    std::size_t size = 0;
    EXPECT_EQ(minphp_to_string(engine, value, &bytes, &size), MINPHP_OK) << minphp_error_message();
    return {bytes, size};
  }
  std::string json(minphp_value value) {
    const minphp_value arguments[] = {value, eval("return JSON_PRESERVE_ZERO_FRACTION;")};
    minphp_value encoded = 0;
    EXPECT_EQ(minphp_call_name(engine, "json_encode", arguments, 2, &encoded), MINPHP_OK) << minphp_error_message();
    return text(encoded);
  }
  // What the code throws.
  std::string thrown(const char* code) { return error_if(MINPHP_EXCEPTION, minphp_eval(engine, code, nullptr)); }

  std::string output;
  std::list<Body> bodies;
  minphp_options options = minphp_new_options();
  minphp_engine engine = 0;
};

}  // namespace minphp::test
