// The values of a checkpoint
//
// Strings and arrays are copied when they are written, so to hold a count of one is to save it. What remains are the
// *cells* that a script can assign: the slots of objects, references, globals and static properties. SavedValues copies
// each, and holds the objects and references themselves, which therefore outlast whatever a call does. The state of a
// built-in object is kept in a twin of that object, which no script can reach.
//
// Going back empties each object that is newer, which breaks their cycles without a collection, and writes the cells
// that differ. Its time follows the number of cells and of new objects, and not the size of arrays and strings.
#pragma once

#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "vm/engine/vm.h"

namespace minphp {

class SavedValues {
 public:
  // A value that could not be put back as it is, in words. Empty if there is none.
  static std::string obstacle(Vm& vm);

  explicit SavedValues(Vm& vm);
  SavedValues(const SavedValues&) = delete;
  SavedValues& operator=(const SavedValues&) = delete;
  ~SavedValues();

  // Destructors must be disabled. `release_others` must drop all else of the engine's that holds a new object.
  void go_back(absl::FunctionRef<void()> release_others);

 private:
  struct SavedObject {
    ObjectRef object;
    ObjectRef twin;  // null unless it has state that can change
    Ref<ArrayData> dynamic_properties;
    std::uint32_t slot_count = 0;  // in `slots_`
    bool skipped_destructor = false;
    bool was_lazy = false;
  };
  struct SavedCell {
    Value* cell;
    const Property* property;  // null for a global
    Value value;
  };

  void save_object(Object& object);
  void save_static_properties(const Class& klass);
  void save_references();
  [[nodiscard]] std::vector<ObjectRef> new_objects() const;
  void put_back_cells();
  void put_back_state(const SavedObject& saved);
  void restart_numbers();

  Vm& vm_;
  std::vector<SavedObject> objects_;
  std::vector<Value> slots_;
  std::vector<std::uint32_t> extras_;  // of those slots
  std::vector<bool> is_old_;           // by id
  std::vector<std::pair<Ref<Reference>, Value>> references_;
  std::vector<SavedCell> globals_;
  std::vector<SavedCell> static_properties_;
  std::vector<Ref<Resource>> resources_;
  std::size_t classes_seen_ = 0;  // of those that belong to no unit
  std::size_t reference_count_ = 0;
  std::int64_t last_resource_id_;
  std::size_t charged_ = 0;
};

}  // namespace minphp
