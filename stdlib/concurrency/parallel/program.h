// What the caller's program has declared, in a form that jobs on other threads can declare again. It only grows. The
// code that it points to is the caller's, whose engine outlives every job.
#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>

#include "stdlib/concurrency/parallel/parcel.h"

namespace minphp::parallel {

class Program {
 public:
  // How far one engine has got through each list.
  struct Progress {
    std::size_t functions = 0;
    std::size_t classes = 0;
    std::size_t constants = 0;
    std::size_t aliases = 0;
    std::size_t files = 0;
  };

  // For the caller. Each takes in what is new, and the first can run PHP code.
  void record(Vm& caller);
  void record_class(std::string_view name, const Class& klass);

  // For a job. Declares the functions, aliases, constants and included files that it lacks.
  void catch_up(Vm& job, Progress& progress);
  // Classes wait until they are needed, since linking them all would take longer than most jobs. False if it is
  // unknown.
  bool declare_class(Vm& job, std::string_view name);

 private:
  struct NamedClass {
    const ClassCode* code = nullptr;  // null for an alias
    std::string real_name;
  };
  struct NamedValue {
    std::string name;
    Parcel value;
  };

  // Null at the end. An item never moves or changes.
  template <typename Item>
  const Item* next(const std::deque<Item>& list, std::size_t& position);
  template <typename Item>
  void add(std::deque<Item>& list, Item item);

  Progress recorded_;  // through the caller's registry
  std::mutex mutex_;   // for the rest
  std::deque<const FunctionCode*> functions_;
  std::deque<NamedValue> constants_;
  std::deque<std::string> aliases_;
  std::deque<std::string> files_;
  std::unordered_map<std::string, NamedClass> classes_;  // by lower-case name
};

}  // namespace minphp::parallel
