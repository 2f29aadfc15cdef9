// Blueprints are read off samples that the engine's own constructors have made, so that they cannot drift apart.
#include <cstring>

#include "vm/jit/cache/code_cache.h"
#include "vm/jit/cache/layout.h"

namespace minphp::jit {
namespace {

// Takes the words of the block from `first` to `end`, which count from its header.
void copy_words(Blueprint& blueprint, const void* header, std::int32_t first, std::int32_t end) {
  const auto origin = reinterpret_cast<std::uintptr_t>(header);
  for (std::int32_t offset = first; offset < end; offset += 8) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(header) + offset, sizeof bits);
    const bool is_own = bits - (origin - blueprint.state_bytes) < blueprint.bytes;
    blueprint.words.push_back({offset, is_own ? bits - origin : bits, is_own});
  }
}

struct NoState {};

// `prepare` finishes the state of the sample, which is never destroyed.
template <typename State, typename Prepare>
Blueprint of_object(Class& klass, std::uint32_t slot_count, Prepare prepare) {
  constexpr std::uint32_t state_bytes = std::is_same_v<State, NoState> ? 0 : Heap::rounded(sizeof(State));
  alignas(Heap::granule) std::array<char, state_bytes + sizeof(Object)> block{};
  // Without this, the compiler may take the zeros for dead once the constructors begin.
  asm volatile("" : : "r"(block.data()) : "memory");
  Object& object = *new (block.data() + state_bytes) Object(klass, slot_count);
  if constexpr (state_bytes > 0) prepare(*new (block.data()) State, object);
  Blueprint blueprint{.bytes = static_cast<std::uint32_t>(block.size() + (slot_count * sizeof(Value))),
                      .state_bytes = state_bytes,
                      .has_id = true};
  copy_words(blueprint, &object, -static_cast<std::int32_t>(state_bytes), sizeof(Object));
  return blueprint;
}

}  // namespace

const Blueprint* CodeCache::blueprint_of_object(Class& klass) {
  constexpr std::size_t most_slots = 24;
  if (!klass.has(Class::HasPlainInstances) || klass.has(Class::IsThrowable | Class::IsVolatile) ||
      klass.magic.destructor != nullptr || klass.defaults.size() > most_slots) {
    return nullptr;
  }
  Blueprint& blueprint = blueprints_[{&klass, 0}];
  if (blueprint.bytes == 0) blueprint = of_object<NoState>(klass, klass.defaults.size(), nullptr);
  return &blueprint;
}

const Blueprint* CodeCache::blueprint_of_closure(Function& function) {
  constexpr std::size_t most_captures = 16;
  if (vm_.registry.closure_class == nullptr || function.unit != nullptr || function.capture_count > most_captures ||
      (function.is_closure() && !function.code->statics.empty())) {
    return nullptr;
  }
  Blueprint& blueprint = blueprints_[{&function, 0}];
  if (blueprint.bytes == 0) {
    blueprint = of_object<Closure>(*vm_.registry.closure_class, function.capture_count,
                                   [&](Closure& closure, Object&) { closure.function = &function; });
  }
  return &blueprint;
}

const Blueprint* CodeCache::blueprint_of_generator(const Function& function) {
  constexpr std::size_t most_frame_bytes = 768;
  if (vm_.registry.generator_class == nullptr || function.frame_bytes > most_frame_bytes) return nullptr;
  Blueprint& blueprint = blueprints_[{&function, 1}];
  if (blueprint.bytes == 0) {
    blueprint = of_object<Generator>(*vm_.registry.generator_class, function.frame_bytes / sizeof(Value),
                                     [&](Generator& generator, Object& object) {
                                       generator.leaf = generator.claimant = generator.driver = &generator;
                                       if (function.code->regions.empty()) object.flags |= Object::SkipsDestructor;
                                     });
    // The collector takes the frame's header for slots, so nothing in it may look like a tag.
    for (const std::size_t offset : {offsetof(Frame, caller), offsetof(Frame, extras)})
      blueprint.words.push_back({static_cast<std::int32_t>(sizeof(Object) + offset), 0, false});
  }
  return &blueprint;
}

const Blueprint* CodeCache::blueprint_of_array(std::uint32_t size, Shape* shape) {
  constexpr std::uint32_t most_values = 16;
  if (size == 0 || size > most_values) return nullptr;
  Blueprint& blueprint = blueprints_[{shape, size}];
  if (blueprint.bytes != 0) return &blueprint;
  const Array sample = Array::adopt(shape != nullptr ? ArrayData::make_record(vm_.heap, *shape)
                                                     : ArrayData::make_packed(vm_.heap, size));
  if (shape == nullptr) sample->push_slots(size);
  for (Value& value : sample->list_values()) value.set_tag(tag::null);
  blueprint.bytes = sample->block_bytes();
  copy_words(blueprint, sample.get(), 0, sizeof(ArrayData));
  if (shape != nullptr) ++*(blueprint.holders = &MemoryLayout::holders_of(*shape));
  return &blueprint;
}

}  // namespace minphp::jit
