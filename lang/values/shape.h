// Shapes
//
// Most arrays with string keys are *records*: many rows with the same few keys in the same order. Such rows share one
// Shape, which maps each key to a position, and store only their values. So do the dynamic properties of objects. An
// instruction that reads $row['price'] remembers the shape's id and the position, so its next read is one comparison
// and one load, whether a literal or a decoder has made the row.
//
// An engine's shapes form a tree: adding a key moves a record to a child of its shape. An array that is used as a map
// would fill that tree with shapes that never recur, so only some keys may make a new child; see Founding. Any other
// key turns the record into a hash table for good, as do an integer key, a removal, and passing `most_keys`.
//
// Records and children hold their shape. Idle ones stay until the next sweep, since their like may soon come again. No
// id is given twice, so what remembers one holds nothing.
#pragma once

#include <array>
#include <cstdint>

#include "lang/values/name_table.h"

namespace minphp {

class Shape {
 public:
  static constexpr std::uint32_t most_keys = 32;
  static constexpr std::uint32_t missing = UINT32_MAX;
  // Ids are above any size that an array could keep in their place.
  static constexpr std::uint32_t first_id = 1U << 31;

  [[nodiscard]] std::uint32_t id() const { return id_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] const StringData* key_at(std::uint32_t position) const { return keys()[position]; }

  [[nodiscard, gnu::always_inline]] std::uint32_t position_of(const StringData* key) const {
    const std::uint32_t hash = key->hash();
    for (std::uint32_t probe = hash;; ++probe) {
      const std::uint32_t entry = index_[probe % index_.size()];
      if (entry == 0) return missing;
      const StringData* own = key_at(entry - 1);
      if (own == key || (own->known_hash() == hash && own->has_bytes_of(*key))) return entry - 1;
    }
  }
  [[nodiscard]] std::uint32_t position_of(std::string_view key) const;

  [[nodiscard]] const StringData* last_key() const { return last_key_.as_string().get(); }
  // Whether a key starts as an integer does, so that it may differ between an array and an object's properties.
  [[nodiscard]] bool has_numeric_key() const { return has_numeric_key_; }
  // The child that was last asked for, which is usually the next to be, or null.
  [[nodiscard]] Shape* usual_child() const { return usual_child_; }

  void hold() { ++holders_; }
  void release() { --holders_; }

 private:
  friend class ShapeTree;
  friend struct MemoryLayout;

  static std::size_t bytes_for(std::uint32_t size) { return sizeof(Shape) + (size * sizeof(void*)); }
  [[nodiscard]] const StringData* const* keys() const { return reinterpret_cast<const StringData* const*>(this + 1); }

  std::uint32_t holders_ = 0;
  std::uint32_t id_ = first_id;
  std::uint32_t size_ = 0;
  bool has_had_child_ = false;
  bool has_numeric_key_ = false;
  Shape* parent_ = nullptr;
  Shape* usual_child_ = nullptr;
  Shape* next_in_chain_ = nullptr;
  Value last_key_;  // its ancestors hold the other keys; the extra is the hash by which the tree finds it
  std::array<std::uint8_t, std::size_t{2} * most_keys> index_{};  // open addressing; a position plus 1, or 0
  // The keys follow.
};

// Whether a key that no record has yet had in that place gets a new shape.
enum class Founding : std::uint8_t {
  Never,       // for a computed key
  IfRepeated,  // for a key that a decoder has read: only if it does not branch the tree, or comes a second time
  Always,      // for a key that the source spells out
};

// A heap has one, from its first use.
class ShapeTree {
 public:
  explicit ShapeTree(Heap& heap) : names(heap), heap_(heap), chains_(heap) {}

  // The shape of a record without keys.
  Shape& root() { return root_; }
  // The shape with one more key, which `parent` lacks. Null if the array must become a hash table instead.
  [[gnu::always_inline]] Shape* child(Shape& parent, const StringData* key, Founding founding) {
    Shape* const usual = parent.usual_child_;
    return usual != nullptr && usual->last_key_.counted() == key ? usual : find_child(parent, key, founding);
  }
  // The shape with the keys of an immortal hash table, or null if it is no record.
  [[gnu::always_inline]] Shape* of_literal(const ArrayData& literal) {
    const Literal& known = literals_[slot_of(literal)];
    return known.array == &literal ? known.shape : learn_literal(literal);
  }
  // Frees the idle shapes, and the names that only they had.
  void sweep();

  NameTable names;

 private:
  struct Literal {
    const ArrayData* array;
    Shape* shape;
  };
  static constexpr std::size_t longest_key = 64;
  static constexpr std::size_t most_shapes = 16'384;
  static constexpr std::size_t fewest_between_sweeps = 128;
  static constexpr int literal_bits = 6;

  static std::size_t slot_of(const ArrayData& literal) {
    return (reinterpret_cast<std::uintptr_t>(&literal) * 0x9e37'79b9'7f4a'7c15U) >> (64 - literal_bits);
  }
  Shape* find_child(Shape& parent, const StringData* key, Founding founding);
  Shape* make_child(Shape& parent, const StringData* key, std::uint32_t hash);
  Shape* learn_literal(const ArrayData& literal);
  Shape*& chain(std::uint32_t hash) { return chains_[hash & (chains_.size() - 1)]; }
  [[nodiscard]] std::vector<Shape*> all_shapes() const;
  void link(const std::vector<Shape*>& shapes);

  Heap& heap_;
  Shape root_;
  HeapVector<Shape*> chains_;  // all but the root, by their parents and last keys
  std::size_t size_ = 0;
  std::size_t until_sweep_ = fewest_between_sweeps;  // in shapes that are asked for
  std::uint32_t last_id_ = Shape::first_id;
  std::array<std::uint32_t, 64> refused_{};  // the hashes of children that are to be made if they are asked for again
  std::array<Literal, 1U << literal_bits> literals_{};
};

}  // namespace minphp
