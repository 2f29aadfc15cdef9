// C++ objects that values can own: resources, and the engine's own iteration states.
#pragma once

#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

#include "lang/values/counted.h"
#include "lang/values/heap.h"

namespace minphp {

class Value;

// Shows the cycle collector what something owns: once for each count that it holds. To leave one out is safe, but
// cycles through it are then never collected.
class Tracer {
 public:
  virtual void visit(Counted& owned) = 0;

  void operator()(const Value& value);
  template <typename T>
  void operator()(const Ref<T>& handle) {
    if (handle && !handle->is_immortal()) visit(*handle);
  }

 protected:
  ~Tracer() = default;
};

class Managed : public Counted {
 public:
  Managed() : Counted(Kind::Managed) {}
  Managed(const Managed&) = delete;
  Managed& operator=(const Managed&) = delete;
  // Also runs when the engine is destroyed, where it must not run PHP code.
  virtual ~Managed();

  template <typename T, typename... Arguments>
  static Ref<T> make(Heap& heap, Arguments&&... arguments) {
    T* made = new (heap.allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
    made->enlist(heap, sizeof(T));
    return Ref<T>::adopt(made);
  }

  virtual void trace(Tracer& /*tracer*/) const {}
  void free();
  void list_as_suspect();
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // All of a heap's, from Heap::newest_managed() on.
  [[nodiscard]] Managed* older() const { return next_; }

 protected:
  virtual void enlisted(Heap& /*heap*/) {}

 private:
  void enlist(Heap& heap, std::size_t bytes);

  Heap* heap_ = nullptr;
  Managed* previous_ = nullptr;
  Managed* next_ = nullptr;
  std::uint32_t bytes_ = 0;
  std::uint32_t suspect_position_ = 0;
};

// PHP's resource type. Make one with Managed::make.
class Resource : public Managed {
 public:
  // Nothing lists the young ones, and a script can make one hold itself.
  Resource() { standing = Watched; }

  [[nodiscard]] std::int64_t id() const { return id_; }
  [[nodiscard]] virtual bool is_closed() const { return false; }
  [[nodiscard]] std::string_view type_name() const { return is_closed() ? "Unknown" : open_type_name(); }

  // For a checkpoint, as a ModuleState's. One that is open cannot be put back as it was, unless it says so.
  [[nodiscard]] virtual bool can_be_saved() const { return is_closed(); }
  virtual void save() {}
  virtual void go_back() {}

 protected:
  [[nodiscard]] virtual std::string_view open_type_name() const = 0;
  void enlisted(Heap& heap) override { id_ = ++heap.last_resource_id; }
  // For the standard streams, whose numbers are fixed although they are made on first use.
  void set_id(std::int64_t id) { id_ = id; }

 private:
  std::int64_t id_ = 0;
};

}  // namespace minphp
