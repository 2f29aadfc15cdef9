#include "lang/bytecode/literals.h"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace minphp {
namespace {

// Takes a visitor through the whole of a file. A visitor redefines any of the first four functions.
template <typename Visitor>
class FileWalk {
 public:
  void literal(Value& /*value*/) {}
  void name(String& /*text*/) {}
  void function(const FunctionCode*& /*code*/) {}
  void block(std::size_t /*bytes*/) {}

  void walk(CompiledFile& file) {
    visit_all(file.path, file.script, file.functions, file.classes, file.constants, file.hoisted, file.messages);
  }

 private:
  Visitor& visitor() { return static_cast<Visitor&>(*this); }

  template <typename... Parts>
  void visit_all(Parts&... parts) {
    (visit(parts), ...);
  }
  template <typename Item>
  void visit(std::vector<Item>& list) {
    visitor().block(list.capacity() * sizeof(Item));
    if constexpr (requires { this->visit(list[0]); }) {
      for (Item& item : list) visit(item);
    }
  }
  template <typename Item>
  void visit(std::unique_ptr<Item>& owned) {
    visitor().block(sizeof(Item));
    visit(*owned);
  }
  void visit(String& text) {
    if (text) visitor().name(text);
  }
  void visit(const FunctionCode*& code) {
    if (code != nullptr) visitor().function(code);
  }
  void visit(SourceMessage& message) { visitor().block(message.text.size()); }
  void visit(CompiledFile::Hoisted& hoisted) { visit(hoisted.function); }
  void visit(TypeDeclaration& type) { visit(type.classes); }
  void visit(Initializer& initializer) {
    visitor().literal(initializer.literal);
    visit_all(initializer.code, initializer.source, initializer.constant_name);
  }
  void visit(AttributeCode::Argument& argument) { visit_all(argument.name, argument.value); }
  void visit(AttributeCode& attribute) { visit_all(attribute.name, attribute.arguments, attribute.delayed_error); }
  template <typename... Parts>
  void visit_declaration(Declaration& declaration, Parts&... parts) {
    visit_all(declaration.name, declaration.doc_comment, declaration.attributes, parts...);
  }
  void visit(ParameterCode& code) { visit_declaration(code, code.type, code.default_value); }
  void visit(PropertyCode& code) {
    visit_declaration(code, code.type, code.default_value, code.get_hook, code.set_hook);
  }
  void visit(ConstantCode& code) { visit_declaration(code, code.type, code.value); }
  void visit(TraitRule& rule) { visit_all(rule.trait, rule.method, rule.alias, rule.excluded); }
  void visit(ClassCode& code) {
    visit_declaration(code, code.parent, code.interfaces, code.traits, code.trait_rules, code.constants,
                      code.properties, code.methods);
  }
  void visit(FunctionCode::Variable& variable) { visit_all(variable.name, variable.initial); }
  void visit(FunctionCode& code) {
    visit_declaration(code, code.parameters, code.return_type, code.hooked_property, code.captures, code.statics,
                      code.locals, code.words, code.lines, code.operand_lines, code.regions);
    // The constants among the words hold no counts.
    for (Instruction& word : std::span(code.words).subspan(code.lines.size())) {
      auto& constant = reinterpret_cast<Value&>(word);
      Value replaced = constant;
      visitor().literal(replaced);
      if (replaced.tag() != constant.tag()) constant.set_raw(replaced);
    }
  }
};

struct ByteCounter : FileWalk<ByteCounter> {
  void block(std::size_t bytes) {
    constexpr std::size_t overhead_of_malloc = 16;
    if (bytes > 0) total += bytes + overhead_of_malloc;
  }
  std::size_t total = sizeof(CompiledFile);
};

struct FunctionMover : FileWalk<FunctionMover> {
  void function(const FunctionCode*& code) { code = copies.at(code); }
  std::unordered_map<const FunctionCode*, const FunctionCode*> copies;
};

// The file's list of counted literals is in the order of the pool's numbers, so what was shared stays shared.
struct CountedCopier : FileWalk<CountedCopier> {
  CountedCopier(Heap& into, std::vector<Value>& list) : heap(into), copies(list) {}

  void literal(Value& value) {
    if ((!value.is_string() && !value.is_array()) || !LiteralPool::is_pooled(*value.counted())) return;
    const std::uint32_t number = LiteralPool::number_of(*value.counted());
    if (number >= copies.size() || copies[number].is_undefined())
      remember(number, value.is_string() ? copy_string(value.as_string()) : begin_array(*value.as_array()));
    value = copies[number];
  }
  void name(String& text) {
    Value value = text;
    literal(value);
    text = value.as_string();
  }
  void remember(std::uint32_t number, Value copy) {
    if (number >= copies.size()) copies.resize(number + 1);
    copies[number] = std::move(copy);
  }

  Value copy_string(std::string_view text) {
    const String copy(heap, text);
    copy->flags |= StringData::literal;
    return copy;
  }
  // The elements keep their positions, which NewRecord relies on.
  Value begin_array(const ArrayData& frozen) {
    return Array::adopt(unfinished.emplace_back(frozen.copy_in_same_layout(heap)));
  }
  // Without recursion, since constants that name each other can nest deeper than any source.
  void finish_arrays() {
    while (!unfinished.empty()) {
      ArrayData& copy = *unfinished.back();
      unfinished.pop_back();
      for (std::uint32_t position = 0; position < copy.end_position(); ++position) {
        literal(copy.value_at(position));
        if (copy.key_at(position).is_int()) continue;
        String key(copy.bucket_at(position).string);
        name(key);
        copy.bucket_at(position).string = key.leak();
      }
      copy.become_record(Founding::Always);
    }
  }

  std::vector<ArrayData*> unfinished;
  Heap& heap;
  std::vector<Value>& copies;
};

struct Freezer : FileWalk<Freezer> {
  explicit Freezer(LiteralPool& into) : pool(into) {}
  void literal(Value& value) { value = pool.freeze(value); }
  void name(String& text) { text = pool.intern(text); }
  LiteralPool& pool;
};

}  // namespace

std::shared_ptr<CompiledFile> copy_of(const CompiledFile& original) {
  auto file = std::make_shared<CompiledFile>();
  file->path = original.path;
  file->strict_types = original.strict_types;
  file->messages = original.messages;
  file->script = original.script;
  file->constants = original.constants;
  file->hoisted = original.hoisted;
  file->halt_offset = original.halt_offset;
  FunctionMover mover;
  for (const auto& code : original.functions) {
    file->functions.push_back(std::make_unique<FunctionCode>(*code));
    file->functions.back()->file = file.get();
    mover.copies[code.get()] = file->functions.back().get();
  }
  std::unordered_map<const ClassCode*, const ClassCode*> classes;
  for (const auto& code : original.classes) {
    file->classes.push_back(std::make_unique<ClassCode>(*code));
    file->classes.back()->file = file.get();
    classes[code.get()] = file->classes.back().get();
  }
  for (CompiledFile::Hoisted& hoisted : file->hoisted) hoisted.klass = classes[hoisted.klass];
  mover.walk(*file);
  return file;
}

void make_literals_counted(CompiledFile& file, Heap& heap, std::string_view suffix) {
  file.counted_literals.reserve(file.literals.size());
  CountedCopier copier(heap, file.counted_literals);
  for (const auto& code : file.classes) {
    if (code->is(modifier::is_anonymous))
      copier.remember(LiteralPool::number_of(*code->name), copier.copy_string(concat(code->name, suffix)));
  }
  copier.walk(file);
  copier.finish_arrays();
  file.literals.clear();
}

void make_literals_immortal(CompiledFile& file) {
  Freezer(file.literals).walk(file);
  file.literals.seal();
}

std::size_t bytes_of(const CompiledFile& file) {
  ByteCounter counter;
  counter.walk(const_cast<CompiledFile&>(file));
  return counter.total + file.literals.bytes() + (file.counted_literals.capacity() * sizeof(Value));
}

}  // namespace minphp
