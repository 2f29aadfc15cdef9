#include "stdlib/databases/pdo/bindings.h"

#include "stdlib/io/stream.h"

namespace minphp::pdo {

void Binding::replace(Value converted) {
  const bool is_typed = value.is_reference() && value.as_reference().sources != nullptr;
  if (!is_typed) value.dereferenced() = std::move(converted);
}

String Binding::convert_to_string(Vm& vm) {
  if (current().is_string()) return current().as_string();
  const String text = to_string(vm, Value(current()));
  if (vm.failed()) return {};
  replace(text);
  return text;
}

std::int64_t Binding::convert_to_int(Vm& vm) {
  if (current().is_int()) return current().as_int();
  const std::int64_t number = to_int(vm, Value(current()));
  if (!vm.failed()) replace(number);
  return number;
}

String Binding::large_object(Call& call) {
  const Value given = current();
  if (!given.is_resource()) return convert_to_string(call.vm());
  Stream* stream = as_stream(given);
  if (stream == nullptr) return {};
  const String bytes = stream->read_all(call);
  if (call.failed()) return {};
  replace(bytes);
  return bytes;
}

Key Bindings::key_of(const Binding& binding) {
  return binding.name ? Key::verbatim(binding.name.get()) : Key(binding.position);
}

Binding* Bindings::find(Key key) {
  if (indices_.empty()) {
    return key.is_int() && static_cast<std::size_t>(key.as_int()) < size() ? &list_[key.as_int()] : nullptr;
  }
  const Value* index = indices_->find(key);
  return index != nullptr ? &list_[index->as_int()] : nullptr;
}

void Bindings::put(Binding binding) {
  const Key key = key_of(binding);
  if (Binding* earlier = find(key)) return std::swap(*earlier, binding);
  if (!indices_.empty() || key != Key(size())) {
    ArrayData& indices = indices_.edit(heap_);
    for (std::size_t index = indices.size(); index < size(); ++index) indices.set(index, index);
    indices.set(key, size());
  }
  list_.push_back(std::move(binding));
}

void Bindings::clear() {
  indices_ = Array();
  // A value's destructor may lead the collector to this list.
  while (!list_.empty()) {
    const Binding last = std::move(list_.back());
    list_.pop_back();
  }
}

void Bindings::trace(Tracer& tracer) const {
  for (const Binding& binding : list_) tracer(binding.value);
}

}  // namespace minphp::pdo
