#include "lang/values/shape.h"

#include <bit>

#include "lang/values/array.h"

namespace minphp {

std::uint32_t Shape::position_of(std::string_view key) const {
  const std::span<const StringData* const> all(keys(), size_);
  const auto found = std::ranges::find_if(all, [key](const StringData* own) { return same_bytes(own->view(), key); });
  return found == all.end() ? missing : static_cast<std::uint32_t>(found - all.begin());
}

ShapeTree& Heap::make_shapes() { return *(shapes_ = new ShapeTree(*this)); }

void Heap::sweep_shapes() {
  if (shapes_ != nullptr) shapes_->sweep();
}

void Heap::free_shapes() {
  if (shapes_ == nullptr) return;
  shapes_->sweep();
  delete std::exchange(shapes_, nullptr);
}

Shape* ShapeTree::find_child(Shape& parent, const StringData* key, Founding founding) {
  const std::uint32_t hash = key->hash() + (parent.id_ * 0x9e37'79b1U);
  for (Shape* each = chains_.empty() ? nullptr : chain(hash); each != nullptr; each = each->next_in_chain_) {
    if (each->last_key_.extra() != hash || each->parent_ != &parent) continue;
    const String& own = each->last_key_.as_string();
    if (own.get() == key || same_bytes(own, key->view())) return parent.usual_child_ = each;
  }
  if (founding == Founding::Never || parent.size_ == Shape::most_keys || key->size() > longest_key) return nullptr;
  const bool branches = parent.has_had_child_ || &parent == &root_;
  if (founding == Founding::IfRepeated && branches && std::exchange(refused_[hash % refused_.size()], hash) != hash)
    return nullptr;
  if (--until_sweep_ == 0) {
    parent.hold();
    sweep();
    parent.release();
  }
  return size_ < most_shapes && last_id_ < UINT32_MAX ? make_child(parent, key, hash) : nullptr;
}

Shape* ShapeTree::make_child(Shape& parent, const StringData* key, std::uint32_t hash) {
  if (size_ >= chains_.size()) link(all_shapes());
  auto* shape = new (heap_.allocate(Shape::bytes_for(parent.size_ + 1))) Shape();
  shape->id_ = ++last_id_;
  shape->size_ = parent.size_ + 1;
  shape->has_numeric_key_ = parent.has_numeric_key_ || Key::may_be_integer(key->data());
  shape->parent_ = &parent;
  shape->last_key_ = names.intern(key);
  shape->last_key_.set_extra(hash);
  auto* keys = const_cast<const StringData**>(shape->keys());
  std::copy_n(parent.keys(), parent.size_, keys);
  keys[parent.size_] = shape->last_key_.as_string().get();
  shape->index_ = parent.index_;
  std::uint32_t probe = key->hash();
  while (shape->index_[probe % shape->index_.size()] != 0) ++probe;
  shape->index_[probe % shape->index_.size()] = static_cast<std::uint8_t>(shape->size_);
  shape->next_in_chain_ = std::exchange(chain(hash), shape);
  ++size_;
  parent.hold();
  parent.has_had_child_ = true;
  return parent.usual_child_ = shape;
}

Shape* ShapeTree::learn_literal(const ArrayData& literal) {
  assert(literal.is_immortal() && "only such an array is sure to stay at its address");
  Shape* shape = literal.could_be_record() ? &root_ : nullptr;
  for (std::uint32_t position = 0; shape != nullptr && position < literal.size(); ++position)
    shape = child(*shape, literal.key_at(position).as_string(), Founding::Always);
  literals_[slot_of(literal)] = {&literal, shape};
  return shape;
}

std::vector<Shape*> ShapeTree::all_shapes() const {
  std::vector<Shape*> all;
  all.reserve(size_);
  for (Shape* first : chains_) {
    for (Shape* each = first; each != nullptr; each = each->next_in_chain_) all.push_back(each);
  }
  return all;
}

void ShapeTree::link(const std::vector<Shape*>& shapes) {
  constexpr std::size_t fewest_chains = 32;
  size_ = shapes.size();
  chains_ = HeapVector<Shape*>(std::bit_ceil(std::max(2 * size_, fewest_chains)), heap_);
  for (Shape* each : shapes) each->next_in_chain_ = std::exchange(chain(each->last_key_.extra()), each);
}

void ShapeTree::sweep() {
  std::vector<Shape*> shapes = all_shapes();
  // Children go first, which may leave their parents idle.
  std::ranges::sort(shapes, std::greater(), &Shape::size_);
  std::vector<Shape*> kept;
  for (Shape* shape : shapes) {
    if (shape->holders_ > 0) {
      kept.push_back(shape);
      continue;
    }
    Shape& parent = *shape->parent_;
    if (parent.usual_child_ == shape) parent.usual_child_ = nullptr;
    parent.release();
    shape->last_key_ = {};
    heap_.free(shape, Shape::bytes_for(shape->size_));
  }
  link(kept);
  literals_ = {};
  until_sweep_ = std::max(size_, fewest_between_sweeps);
  names.drop_unused();
}

}  // namespace minphp
