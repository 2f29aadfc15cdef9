// libFuzzer's entry points. `minphp_fuzz --target=NAME [OPTIONS] [INPUTS]` runs in the root of the checkout.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <span>

#include "fuzz/source_mutator.h"
#include "fuzz/targets.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace minphp::fuzz {
namespace {

// Far past the time limit. libFuzzer's own time-out counts the clock's time, which a busy machine stretches.
constexpr std::clock_t longest_run = 5 * CLOCKS_PER_SEC;

Target target;
bool is_source = false;

Target target_named(const std::string& name) {
  if (name == "source") return run_source;
  if (name == "multipart") return read_multipart;
  if (name == "websocket") return read_websocket;
  if (name == "http") return read_http;
  if (name == "debug") return serve_debug_client;
  return load_driver(name);
}

void choose_target(std::span<char*> arguments) {
  constexpr std::string_view option = "--target=";
  for (const std::string_view argument : arguments) {
    if (!argument.starts_with(option)) continue;
    const std::string name(argument.substr(option.size()));
    is_source = name == "source";
    target = target_named(name);
  }
  if (target) return;
  std::fputs("Name a target with --target=NAME; docs/testing.md lists them.\n", stderr);
  std::exit(2);
}

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

std::size_t store(const std::string& text, std::uint8_t* data, std::size_t capacity) {
  return text.size() <= capacity ? text.copy(reinterpret_cast<char*>(data), capacity) : 0;
}

}  // namespace

void check(bool holds, std::string_view claim) {
  if (holds) return;
  std::fprintf(stderr, "Fault: it is not so that %.*s\n", static_cast<int>(claim.size()), claim.data());
  std::abort();
}

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  choose_target({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::clock_t start = std::clock();
  target(text_of(data, size));
  check(std::clock() - start < longest_run, "the time limit holds");
  return 0;
}

// Changing bytes mostly makes syntax errors, so source is changed that way only now and then.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  if (!is_source || size == 0 || seed % 8 == 0) return LLVMFuzzerMutate(data, size, capacity);
  return store(mutate_source(text_of(data, size), text_of(data, size), seed), data, capacity);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* donor,
                                                 std::size_t donor_size, std::uint8_t* out, std::size_t capacity,
                                                 unsigned seed) {
  // LLVMFuzzerMutate crosses the other targets' inputs.
  if (!is_source || size == 0) return 0;
  return store(mutate_source(text_of(data, size), text_of(donor, donor_size), seed), out, capacity);
}

}  // namespace minphp::fuzz
