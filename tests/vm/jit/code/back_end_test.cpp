// Runs machine code for whichever processor the tests are built for.
#include <cstring>

#include "tests/vm/jit/code/random_graph.h"
#include "vm/jit/arm64/machine.h"
#include "vm/jit/code/emitter.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/x64/machine.h"

namespace minphp::jit::ir {
namespace {

using Words = std::vector<std::int64_t>;

// Does what the codes are said to do, and gives the exit by which the graph leaves.
class Evaluator {
 public:
  Evaluator(const Graph& graph, Words arguments)
      : graph_(graph), values_(graph.nodes.size()), passed_(std::move(arguments)) {
    for (Id id = 0; id < values_.size(); ++id) values_[id] = graph[id].number;
    values_[Builder::engine()] = reinterpret_cast<std::int64_t>(&world);
  }

  ExitId run() {
    for (const Block* block = &graph_.blocks[0];;) {
      for (std::size_t i = 0; i < passed_.size(); ++i) values_[block->parameters[i]] = passed_[i];
      for (const Id id : block->nodes) {
        if (!passes_node(graph_[id], values_[id])) return graph_[id].exit;
      }
      passed_.clear();
      for (const Id argument : block->arguments) passed_.push_back(values_[argument]);
      block = &graph_.blocks[block->next[is_met_by(graph_[block->nodes.back()]) ? 0 : 1]];
    }
  }

  [[nodiscard]] std::int64_t operator()(Id id) const { return values_[id]; }

 private:
  [[nodiscard]] bool is_met_by(const Node& node) const {
    return is_met(node.condition, values_[node.in[0]], values_[node.in[1]]);
  }

  bool passes_node(const Node& node, std::int64_t& result) {
    const auto [a, b, c, d, e] = std::apply([this](auto... id) { return std::array{values_[id]...}; }, node.in);
    const auto memory = [&node](std::int64_t base) { return reinterpret_cast<std::uint8_t*>(base + node.offset); };
    const bool is_counted = node.in[1] == 0 || (b & 1) != 0;
    switch (node.code) {
      case Code::Select:
        result = is_met_by(node) ? c : d;
        return true;
      case Code::Load:
        result = 0;
        std::memcpy(&result, memory(a), node.width);
        return true;
      case Code::Store:
        std::memcpy(memory(a), &b, node.width);
        return true;
      case Code::Retain:
        world.count += is_counted ? 1 : 0;
        return true;
      case Code::Release:
        if (is_counted && (--world.count == 0 || (*memory(a) & node.number) != 0)) trace_service(node.exit, a);
        return true;
      case Code::Tick:
        if (--world.budget <= 0) trace_service(node.exit, 0);
        return true;
      case Code::CallIf:
        if (is_met_by(node)) trace_service(c, d);
        return true;
      case Code::Call:
        result = node.is_float ? as_bits(float_function(a, b, c, d, e))
                               : mixed_function(a, as_double(b), c, as_double(d), e);
        return true;
      case Code::Guard:
        return is_met_by(node);
      case Code::Jump:
      case Code::Branch:
        return true;
      case Code::Leave:
        return false;
      default:
        result = result_of(node.code, a, b);
        return kind_of(node.code) != CodeKind::Check || !overflows(node.code, a, b);
    }
  }

  const Graph& graph_;
  Words values_;  // by node
  Words passed_;
};

// All that a run has done, if it has left by this exit. It clears the world for the next run.
Words outcome_of(const Graph& graph, ExitId exit, const auto& value_of) {
  for (const Id id : graph.values_of(exit)) {
    if (graph[id].is_float) {
      trace_float(as_double(value_of(id)));
    } else {
      world.trace.push_back(value_of(id));
    }
  }
  std::ranges::for_each(world.floats, trace_float);
  world.trace.insert(world.trace.end(), world.bytes.begin(), world.bytes.end());
  world.trace.insert(world.trace.end(), {world.count, world.budget, exit});
  return std::exchange(world, {}).trace;
}

Words evaluate(const Graph& graph, const Words& arguments) {
  Evaluator evaluator(graph, arguments);
  const ExitId exit = evaluator.run();
  return outcome_of(graph, exit, evaluator);
}

class BackEnd : public testing::Test {
 protected:
  BackEnd() { current = this; }
  ~BackEnd() override { world = {}; }

  const void* compile(Graph& graph) {
    const Flow flow(graph);
    for (const Pass& pass : passes) {
      pass.run(graph, flow);
      EXPECT_EQ(find_flaw(graph), "") << pass.name;
    }
    for (std::uintptr_t exit = 0; exit < graph.exits.size(); ++exit)
      graph.exits[exit].record = reinterpret_cast<const void*>(exit);
    allocation = allocate_registers(graph, flow, machine->registers()).value();
    return write_region(*machine, memory, trampolines, graph, allocation);
  }

  std::int64_t enter(const void* door, const Words& arguments) const {
    return reinterpret_cast<std::int64_t>(
        trampolines.enter(&world, door, true, arguments[0], arguments[1], arguments[2]));
  }

  // Keeps the frame, and makes `enter` return the service's first argument.
  static const void* leave(NativeFrame& native, std::uint64_t first, std::uint64_t /*second*/) {
    EXPECT_EQ(world.innermost, &native);
    EXPECT_TRUE(current->memory.contains(current->machine->return_address(native)));
    current->frame_at_exit = native;
    native.passed[0] = first;
    return current->trampolines.leave;
  }

  static const void* run_out(NativeFrame& native, std::uint64_t record, std::uint64_t /*second*/) {
    return tracing_service(native, record, 0);
  }

  static std::int64_t knows_the_way_back() {
    return current->machine->return_address(*world.innermost) == __builtin_return_address(0) ? 1 : 0;
  }

  static constexpr EngineLayout layout{offsetof(World, budget), offsetof(World, innermost)};
  static inline BackEnd* current = nullptr;
#ifdef __aarch64__
  const std::unique_ptr<Machine> machine = make_arm64_machine(layout);
#else
  const std::unique_ptr<Machine> machine = make_x64_machine(layout);
#endif
  CodeMemory memory;
  const Trampolines trampolines = write_trampolines(*machine, memory, {leave, tracing_service, run_out});
  Allocation allocation;
  NativeFrame frame_at_exit{};
};

TEST_F(BackEnd, RandomGraphsDoWhatAnEvaluatorDoes) {
  constexpr std::uint32_t seeds = 200;
  std::uint32_t finished = 0;
  std::uint32_t spilling = 0;
  for (std::uint32_t seed = 1; seed <= seeds; ++seed) {
    RandomGraph random(seed);
    Graph& graph = random.graph;
    const Words arguments{reinterpret_cast<std::int64_t>(&world), random.some_number(), random.some_number()};
    const Words before_passes = evaluate(graph, arguments);
    const void* code = compile(graph);
    ASSERT_NE(code, nullptr) << "seed " << seed;

    const auto exit = static_cast<ExitId>(enter(code, arguments));
    const Words compiled = outcome_of(
        graph, exit, [this](Id id) { return static_cast<std::int64_t>(frame_at_exit.read(allocation.locations[id])); });
    ASSERT_EQ(compiled, evaluate(graph, arguments)) << "seed " << seed << "\n" << to_text(graph);
    // A check that has moved out of its loop fails sooner.
    const bool is_hoisted = std::ranges::count(graph.blocks, exit, &Block::exit_before_loop) != 0;
    ASSERT_TRUE(is_hoisted || compiled == before_passes) << "the passes change seed " << seed;
    finished += exit == random.last_exit ? 1 : 0;
    spilling += std::ranges::count(allocation.locations, Location::Kind::Spill, &Location::kind) != 0 ? 1 : 0;
  }
  EXPECT_GT(finished, seeds / 2);
  EXPECT_GT(spilling, seeds / 2);
}

TEST_F(BackEnd, ACallOfOtherCodeComesBackAtItsDoor) {
  Sketch callee;
  const Id difference = callee.build.compute(Code::Subtract, callee.b, callee.c);
  callee.build.add({.code = Code::ReturnToCode, .in = {callee.a, difference, callee.c, callee.b, callee.a}});

  Sketch caller;
  Builder& build = caller.build;
  const BlockId back = build.new_door();
  caller.graph.blocks[back].is_called_back = true;
  build.block().comes_back_at = back;
  build.add({.code = Code::CallCode, .in = {caller.a, build.address_of_door(back), caller.b, caller.c}});
  build.switch_to(back);
  const std::vector<Id> given = build.block().parameters;
  const Id landing = build.pointer(write_landing(*machine, memory, trampolines, leave));
  build.add({.code = Code::JumpToCode, .in = {landing, given[0], given[1], given[2], given[3]}});

  const auto callee_door = reinterpret_cast<std::int64_t>(compile(callee.graph));
  enter(compile(caller.graph), {callee_door, 50, 8});
  const auto [first, second, third, door] = frame_at_exit.passed;
  EXPECT_EQ((std::array{first, second, third}), (std::array<std::uint64_t, 3>{42, 8, 50}));
  EXPECT_TRUE(memory.contains(reinterpret_cast<const void*>(door)));
  EXPECT_EQ(door % 4, 0);
}

TEST_F(BackEnd, TheFrameSaysWhereACallOfCppReturnsTo) {
  Sketch sketch;
  Builder& build = sketch.build;
  const Address field{Builder::scratch(), offsetof(NativeFrame, values), 1};
  build.store(field, build.add({.code = Code::Call, .number = reinterpret_cast<std::int64_t>(knows_the_way_back)}), 1);
  build.add({.code = Code::Divert, .in = {build.load(field, 1)}, .number = reinterpret_cast<std::int64_t>(leave)});
  EXPECT_EQ(enter(compile(sketch.graph), {0, 0, 0}), 1);
  EXPECT_EQ(frame_at_exit.engine, &world);
  EXPECT_TRUE(frame_at_exit.is_carried);
  EXPECT_EQ(world.innermost, nullptr);
}

TEST_F(BackEnd, ATestOfOneBitReachesAFarExit) {
  Sketch sketch;
  const ExitId far_exit = sketch.exit_with();
  sketch.build.guard(sketch.build.test_with(Condition::HasBits, sketch.b, 1), far_exit);
  for (int i = 0; i < 10'000; ++i) sketch.build.store({Builder::engine(), 0, 1}, sketch.c);
  const ExitId last_exit = sketch.leave();
  const void* code = compile(sketch.graph);
  ASSERT_NE(code, nullptr);
  EXPECT_EQ(enter(code, {0, 2, 0}), far_exit);
  EXPECT_EQ(enter(code, {0, 3, 0}), last_exit);
}

}  // namespace
}  // namespace minphp::jit::ir
