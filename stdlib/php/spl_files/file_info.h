// The state of SplFileInfo and its descendants
//
// An SplFileInfo is only a name: each question about the file goes to the function that answers it, such as filesize(),
// and so works on any stream wrapper. A descendant's state derives from FileInfo, and a directory iterator's says which
// name it stands for at present.
#pragma once

#include <string_view>
#include <type_traits>

#include "stdlib/php/spl/subclassing.h"
#include "vm/sdk/builtin.h"

namespace minphp::spl {

class FileInfo : public BuiltinState {
 public:
  void name_file(Heap& heap, std::string_view path);

  [[nodiscard]] virtual String full_name(Heap& /*heap*/) const { return pathname; }
  [[nodiscard]] virtual String file_name(Heap& heap) const;
  [[nodiscard]] virtual String folder_name(Heap& /*heap*/) const { return folder; }
  // As full_name(), but where a search of the include path has led.
  [[nodiscard]] virtual String opened_name(Heap& heap) const { return full_name(heap); }
  // Whether it stands for no file, as an iterator does at its end.
  [[nodiscard]] virtual bool is_past_end() const { return false; }
  // Whether every method is an Error until the constructor has run.
  [[nodiscard]] virtual bool demands_constructor() const { return false; }
  // Adds to what __debugInfo() gives.
  virtual void show(Heap& /*heap*/, Array& /*shown*/) const {}

  String folder;  // null until a constructor has run
  String pathname;
  Class* info_class = nullptr;  // null for SplFileInfo
  Class* file_class = nullptr;  // null for SplFileObject
};

// The state as `State` or one of its bases.
template <typename State = FileInfo>
State& file_state(Object& object) {
  return *static_cast<State*>(object.builtin_state());
}

// The Error for a method of an object whose constructor has not run.
Failed not_initialized(Call& call);

// Makes a method of a function that takes the state after the Call, and needs the constructor to have run.
template <auto function, typename = decltype(function)>
struct Initialized;
template <auto function, typename Returned, typename State, typename... Parameters>
struct Initialized<function, Returned (*)(Call&, State&, Parameters...)> {
  static Value run(Call& call, Parameters... parameters) {
    auto& state = file_state<State>(call.self());
    if (!state.folder) {
      not_initialized(call);
    } else if constexpr (std::is_void_v<Returned>) {
      function(call, state, parameters...);
    } else {
      return binding::to_value(function(call, state, parameters...));
    }
    return nullptr;
  }
};
template <auto function>
consteval Builtin file_method(std::string_view signature) {
  return builtin<&Initialized<function>::run>(signature);
}

// While one lives, a warning is thrown as an exception of the built-in class.
class WarningsThrow {
 public:
  WarningsThrow(Vm& vm, std::string_view exception)
      : vm_(vm), outer_(std::exchange(vm.diagnostics.warnings_throw, exception)) {}
  WarningsThrow(const WarningsThrow&) = delete;
  WarningsThrow& operator=(const WarningsThrow&) = delete;
  ~WarningsThrow() { vm_.diagnostics.warnings_throw = outer_; }

 private:
  Vm& vm_;
  std::string_view outer_;
};

// An object for the path, of the class or else of the one that `source` has chosen. Undefined on failure.
Value make_file_info(Call& call, const FileInfo& source, Class* klass, const String& path);
// SplFileInfo::openFile().
Value open_file_object(Call& call, FileInfo& source, const String& mode, bool use_include_path, Resource* context);

String get_filename(Call& call, FileInfo& info);
String get_extension(Call& call, FileInfo& info);
Value get_basename(Call& call, FileInfo& info, const String& suffix);

}  // namespace minphp::spl
