// parse_ini_file() and parse_ini_string().
#include <sys/stat.h>

#include "stdlib/io/opening.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/host_configuration.h"
#include "stdlib/support/ini_parser.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum ScannerMode : std::uint8_t { Normal, Raw, Typed };

class ArrayReader final : public IniReader {
 public:
  ArrayReader(Vm& vm, bool has_sections, bool is_typed)
      : vm_(vm),
        has_sections_(has_sections),
        is_typed_(is_typed),
        whole_(Array::hash(vm.heap)),
        entries_(whole_.get()) {}

  [[nodiscard]] const Array& whole() const { return whole_; }

  void section(std::string_view name) override {
    if (!has_sections_) return;
    Array fresh = Array::hash(vm_.heap);
    entries_ = fresh.get();
    whole_->set_text(name, std::move(fresh));
  }

  void entry(std::string_view key, std::optional<std::string_view> offset, const IniValue& value) override {
    if (!offset) return entries_->set_text(key, converted(value));
    Value& slot = entries_->find_or_add(String(vm_.heap, key));
    if (!slot.is_array()) slot = Array(vm_.heap);
    if (offset->empty()) {
      slot.as_array()->append(converted(value));
    } else {
      slot.as_array()->set_text(*offset, converted(value));
    }
  }

  std::optional<std::string> constant(std::string_view name) override {
    const Constant* found = vm_.registry.find_constant(name);
    if (found == nullptr) return std::nullopt;
    const String text = to_string(vm_, read_constant(vm_, *found));
    return vm_.failed() ? "" : std::string(text.view());
  }

  std::optional<std::string> variable(std::string_view name) override {
    if (const auto configured = configured_value(vm_, name)) return std::string(*configured);
    for (const auto& [key, value] : vm_.system.environment()) {
      if (key == name) return value;
    }
    return std::nullopt;
  }

  bool may_go_on(std::size_t bytes) override {
    return !vm_.failed() && vm_.tick() && (bytes == 0 || vm_.heap.admit(bytes));
  }

 private:
  [[nodiscard]] Value converted(const IniValue& value) const {
    switch (is_typed_ ? value.kind : IniValue::Kind::Text) {
      case IniValue::Kind::True:
        return true;
      case IniValue::Kind::False:
        return false;
      case IniValue::Kind::Null:
        return nullptr;
      case IniValue::Kind::Number:
        if (const ParsedNumber parsed = parse_number(value.text); !parsed.overflowed) return parsed.number;
        break;
      case IniValue::Kind::Text:
        break;
    }
    return String(vm_.heap, value.text);
  }

  Vm& vm_;
  bool has_sections_;
  bool is_typed_;
  Array whole_;
  ArrayData* entries_;  // of the present section
};

Value parsed(Call& call, std::string_view text, std::string_view file, bool has_sections, std::int64_t mode) {
  if (mode < Normal || mode > Typed) {
    call.vm().warning("Invalid scanner mode");
    return false;
  }
  ArrayReader reader(call.vm(), has_sections, mode == Typed);
  const std::optional<std::string> error = parse_ini(text, file, mode == Raw, reader);
  if (!error) return reader.whole();
  call.vm().warning(*error);
  return false;
}

Value parse_ini_string(Call& call, std::string_view text, bool has_sections, std::int64_t mode) {
  return parsed(call, until_nul(text), "Unknown", has_sections, mode);
}

Result<Value> parse_ini_file(Call& call, std::string_view path, bool has_sections, std::int64_t mode) {
  if (!path_argument(call, 1, path)) return Failed{};
  if (path.empty()) return call.value_error(1, "must not be empty");
  const Ref<Stream> file = open_stream(call, path, "rb", true);
  if (!file) return false;
  if (struct stat status{}; file->status(status) && S_ISDIR(status.st_mode)) {
    warn_about(call, path, {"Failed to open stream: Is a directory"});
    return false;
  }
  const String text = file->read_all(call);
  return text && !call.failed() ? parsed(call, text, path, has_sections, mode) : false;
}

constexpr auto functions =
    builtin_table(builtin<parse_ini_file>("parse_ini_file(string $filename, bool $process_sections = false, "
                                          "int $scanner_mode = INI_SCANNER_NORMAL): array|false"),
                  builtin<parse_ini_string>("parse_ini_string(string $ini_string, bool $process_sections = false, "
                                            "int $scanner_mode = INI_SCANNER_NORMAL): array|false"));

constexpr auto constants = builtin_table(constant("INI_SCANNER_NORMAL", Normal), constant("INI_SCANNER_RAW", Raw),
                                         constant("INI_SCANNER_TYPED", Typed));

}  // namespace

extern constexpr Builtins ini_file_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
