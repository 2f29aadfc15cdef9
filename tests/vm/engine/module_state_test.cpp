// The slots in which engines and coroutines keep their modules' states.
#include "vm/engine/module_state.h"

#include <gtest/gtest.h>

#include <thread>
#include <utility>
#include <vector>

#include "embed/modules.h"
#include "vm/engine/host.h"
#include "vm/lifecycle/instance.h"

namespace minphp {
namespace {

struct SilentHost final : Host {
  bool write_output(std::string_view /*bytes*/) override { return true; }
  void write_log(std::string_view /*bytes*/) override {}
};

struct Numbered : ModuleState {
  explicit Numbered(int own) : number(own) {}
  ~Numbered() override {
    if (destroyed != nullptr) destroyed->push_back(number);
  }

  int number;
  std::vector<int>* destroyed = nullptr;
};

template <int own>
struct Kind final : Numbered {
  Kind() : Numbered(own) {}
};

// Whether each of the kinds from `first` on gives its own state, each time.
template <int first, int... offset>
bool makes_and_finds(Vm& vm, std::integer_sequence<int, offset...> /*offsets*/) {
  return ((vm.state<Kind<first + offset>>().number == first + offset) && ...) &&
         ((vm.states.find<Kind<first + offset>>()->number == first + offset) && ...);
}

class States : public testing::Test {
 protected:
  SilentHost host;
  VmInstance vm{host, engine_catalog};
};

TEST_F(States, AreMadeOnFirstUseAndOnlyInThatEngine) {
  EXPECT_EQ(vm.states.find<Kind<1>>(), nullptr);
  const Kind<1>* made = &vm.state<Kind<1>>();
  EXPECT_EQ(vm.states.find<Kind<1>>(), made);
  EXPECT_EQ(&vm.state<Kind<1>>(), made);
  EXPECT_EQ(VmInstance(host, engine_catalog).states.find<Kind<1>>(), nullptr);
}

TEST_F(States, AreListedInOrderOfFirstUseAndDestroyedInTheOtherWhateverTheirSlots) {
  vm.state<Kind<2>>();
  vm.state<Kind<3>>();
  vm.state<Kind<4>>();
  std::vector<int> destroyed;
  EngineStates states;
  states.get<Kind<4>>(vm).destroyed = &destroyed;
  states.get<Kind<2>>(vm).destroyed = &destroyed;
  states.get<Kind<3>>(vm).destroyed = &destroyed;
  std::vector<int> listed;
  for (std::size_t index = 0; index < states.size(); ++index) {
    listed.push_back(static_cast<Numbered&>(states[index]).number);
  }
  EXPECT_EQ(listed, (std::vector{4, 2, 3}));
  states.clear();
  EXPECT_EQ(destroyed, (std::vector{3, 2, 4}));
  EXPECT_EQ(states.find<Kind<4>>(), nullptr);
}

TEST_F(States, OfOneKindInAnEngineAndInACoroutineAreTwo) {
  EXPECT_NE(&vm.state<Kind<5>>(), &vm.local_state<Kind<5>>());
  EXPECT_EQ(vm.local_state<Kind<6>>().number, 6);
  EXPECT_EQ(vm.states.find<Kind<6>>(), nullptr);
}

TEST_F(States, AreTheSameKindsForThreadsThatMakeThemAtOnce) {
  const auto use_many = [this] {
    VmInstance own(host, engine_catalog);
    EXPECT_TRUE(makes_and_finds<100>(own, std::make_integer_sequence<int, 40>()));
  };
  const std::jthread other(use_many);
  use_many();
}

}  // namespace
}  // namespace minphp
