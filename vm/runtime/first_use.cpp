#include "vm/runtime/first_use.h"

#include <algorithm>

#include "vm/vm.h"

namespace minphp {
namespace {

struct WorkInProgress : ModuleState {
  std::vector<std::string> names;
};

}  // namespace

FirstUse::FirstUse(Vm& vm, std::string name) : vm_(vm), name_(std::move(name)) {
  std::vector<std::string>& names = vm.state<WorkInProgress>().names;
  is_first_ = std::ranges::find(names, name_) == names.end();
  if (is_first_) names.push_back(name_);
}

FirstUse::~FirstUse() {
  if (is_first_) std::erase(vm_.state<WorkInProgress>().names, name_);
}

}  // namespace minphp
