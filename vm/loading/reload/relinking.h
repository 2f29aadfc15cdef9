// Linking classes again, on trial
//
// A class keeps its address, since its objects point at it. So what it holds is set aside, and the linker fills it
// anew. To take the trial back is to return what was set aside. To commit it, each new member takes the address of the
// old one of its name. No PHP code may run in between.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "vm/loading/class_linker.h"
#include "vm/loading/reload/replacing.h"

namespace minphp {

class Relinking {
 public:
  // `changed` has the new declarations of classes that exist. Their descendants are linked again too. A method that is
  // gone stays if it is among the `live_names`, and nothing that the class inherits takes its place.
  Relinking(Vm& vm, Replacement& replacement, const std::map<Class*, const ClassCode*>& changed,
            const std::vector<const ClassCode*>& added, std::set<std::string>& live_names);
  Relinking(const Relinking&) = delete;
  Relinking& operator=(const Relinking&) = delete;
  // It takes the trial back, unless that was committed.
  ~Relinking();

  // It stops at the first thing that does not fit, which it gives, and at a failure of the linker's.
  std::string link();
  // The classes that the checks of signatures still need.
  [[nodiscard]] std::vector<String> missing_classes() const;
  // Those that are missing even now are errors.
  void close_checks();
  [[nodiscard]] std::vector<Diagnostic> notices() const;
  void commit();

 private:
  struct Entry {
    Class* klass = nullptr;
    const ClassCode* code = nullptr;
    bool is_new = false;
    bool is_begun = false;
    CodeHold home;
    std::unique_ptr<Class> before;
    std::unique_ptr<ClassLinker> linker;
  };

  void link_entry(Entry& entry);
  void link_ancestors_first(const ClassCode& code);
  void set_aside(Entry& entry);
  void keep_live_methods(Entry& entry, const Ancestry& ancestry);
  void take_addresses(Entry& entry);
  void repoint(Class& klass) const;
  template <typename Member>
  void repoint(Member*& member) const;

  Vm& vm_;
  Replacement& replacement_;
  std::set<std::string>& live_names_;
  CodeHold new_classes_;
  std::vector<Entry> entries_;
  CaselessMap<Entry*> by_name_;
  std::unordered_map<const void*, void*> addresses_;  // from the new members' to the old ones'
  std::string misfit_;
  bool is_committed_ = false;
};

}  // namespace minphp
