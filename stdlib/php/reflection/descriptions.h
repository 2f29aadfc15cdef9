// What the reflectors' __toString() methods give: a declaration as indented text.
#pragma once

#include "stdlib/php/reflection/reflection.h"

namespace minphp::reflection {

// Describing evaluates constants, so it may fail; the text is then of no use.
class Description {
 public:
  explicit Description(Vm& vm) : vm_(vm), out_(vm.heap) {}

  String finish() { return out_.finish(); }

  void add_class(Class& klass, Object* instance, std::string_view indent = "");
  // `seen_from` is the class through which a method was reached, or null.
  void add_function(const ReflectedFunction& function, const Class* seen_from, std::string_view indent = "");
  void add_parameter(const ReflectedFunction& function, std::size_t position);
  // `property` is null for a dynamic one.
  void add_property(const Property* property, std::string_view name, std::string_view indent = "");
  void add_class_constant(ClassConstant& constant, std::string_view indent = "");
  void add_constant(const Constant& constant, std::string_view indent = "");
  // A constant expression: its value if that is known, and else its source.
  void add_initializer(const Initializer& initializer);

  template <typename... Pieces>
  void add(const Pieces&... pieces) {
    out_ << concat(pieces...);
  }

 private:
  void add_literal(const Value& literal);
  void add_comment(const Declaration& declaration, std::string_view indent);
  void add_origin(const ReflectedFunction& function, const Class* seen_from);
  void add_bound_variables(const ReflectedFunction& closure, std::string_view indent);
  void add_class_heading(const Class& klass, bool is_object, std::string_view indent);
  void add_class_constants(Class& klass, bool cases, std::string_view indent);
  void add_properties(const Class& klass, bool statics, std::string_view indent);
  void add_dynamic_properties(Object& instance, std::string_view indent);
  void add_methods(Class& klass, Object* instance, bool statics, std::string_view indent);

  Vm& vm_;
  StringBuilder out_;
};

}  // namespace minphp::reflection
