#include "stdlib/io/offers.h"

#include <algorithm>
#include <array>

#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

struct Row {
  std::string_view name;
  std::string_view module;  // its folder's name; empty for what every engine has
};

// Both are in PHP's order.
constexpr auto wrapper_rows = std::to_array<Row>({
    {"https", "http_wrapper"},
    {"compress.zlib", "zlib"},
    {"php", ""},
    {"file", ""},
    {"glob", "files"},
    {"data", ""},
    {"http", "http_wrapper"},
    {"phar", "phar"},
});

constexpr auto filter_rows = std::to_array<Row>({
    {"zlib.*", "zlib"},
    {"convert.iconv.*", "iconv"},
    {"string.rot13", "stream_filters"},
    {"string.toupper", "stream_filters"},
    {"string.tolower", "stream_filters"},
    {"convert.*", "stream_filters"},
    {"consumed", "stream_filters"},
    {"dechunk", "stream_filters"},
});

// A program that runs from an archive asks for the same one all the time.
struct LastWrapper final : LastingState {
  const WrapperOffer* offer = nullptr;
};

const StreamOffers* offers_for(Vm& vm, std::span<const Row> rows, std::string_view name) {
  const auto row = std::ranges::find(rows, name, &Row::name);
  const Module* module = row != rows.end() ? find_module(vm, row->module) : nullptr;
  return module != nullptr ? static_cast<const StreamOffers*>(module->parts[0]) : nullptr;
}

bool has_module(Vm& vm, std::string_view name) {
  const auto is_listed = [name](const CatalogModule& module) { return module.name == name; };
  const auto is_added = [name](const OptionalModule* module) { return module->name == name; };
  return std::ranges::any_of(vm.registry.catalog().modules, is_listed) ||
         std::ranges::any_of(vm.host.optional_modules(), is_added);
}

std::vector<std::string> names_present(Vm& vm, std::span<const Row> rows) {
  std::vector<std::string> names;
  for (const Row& row : rows) {
    if (row.module.empty() || has_module(vm, row.module)) names.emplace_back(row.name);
  }
  return names;
}

}  // namespace

const Wrapper* offered_wrapper(Vm& vm, std::string_view scheme) {
  LastWrapper& last = vm.state<LastWrapper>();
  if (last.offer != nullptr && last.offer->scheme == scheme) return last.offer->wrapper;
  const StreamOffers* offers = offers_for(vm, wrapper_rows, scheme);
  if (offers == nullptr) return nullptr;
  const auto offer = std::ranges::find(offers->wrappers, scheme, &WrapperOffer::scheme);
  if (offer == offers->wrappers.end()) return nullptr;
  last.offer = &*offer;
  return offer->wrapper;
}

FilterMaker offered_filter(Vm& vm, std::string_view pattern) {
  const StreamOffers* offers = offers_for(vm, filter_rows, pattern);
  if (offers == nullptr) return nullptr;
  const auto offer = std::ranges::find(offers->filters, pattern, &FilterOffer::pattern);
  return offer != offers->filters.end() ? offer->make : nullptr;
}

std::vector<std::string> builtin_schemes(Vm& vm) { return names_present(vm, wrapper_rows); }

std::vector<std::string> builtin_filter_patterns(Vm& vm) { return names_present(vm, filter_rows); }

}  // namespace minphp
