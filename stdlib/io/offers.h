// The wrappers and filters that modules offer
//
// An engine must know a scheme or a filter's name without loading the module that serves it. So offers.cpp lists each
// with the name of its module, and the first part of that module is a StreamOffers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp {

class Filter;
class Wrapper;

// Gets the name that the script has asked for, and its parameters or undefined. Null if it refuses them; the caller
// then warns.
using FilterMaker = Ref<Filter> (*)(Call& call, std::string_view name, const Value& parameters);

struct WrapperOffer {
  std::string_view scheme;
  const Wrapper* wrapper;
};

struct FilterOffer {
  std::string_view pattern;  // a name, or one that ends in ".*"
  FilterMaker make;
};

struct StreamOffers : Builtins {
  std::span<const WrapperOffer> wrappers = {};
  std::span<const FilterOffer> filters = {};
};

// Each loads the module. Null if the engine lacks it.
const Wrapper* offered_wrapper(Vm& vm, std::string_view scheme);
FilterMaker offered_filter(Vm& vm, std::string_view pattern);

// Those that the engine has. These load nothing.
std::vector<std::string> builtin_schemes(Vm& vm);
std::vector<std::string> builtin_filter_patterns(Vm& vm);

}  // namespace minphp
