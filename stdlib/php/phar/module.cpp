// Phar: archives that scripts run from, and tar and zip files. archive.h is the place to start.
#include <algorithm>

#include "stdlib/php/phar/wrapper.h"

namespace minphp {
namespace phar {

extern const Builtins archive_builtins;
extern const Builtins file_info_builtins;

namespace {

// A script may turn such a guard on, but off only if its host has.
bool may_set_guard(Vm& vm, std::string_view name, std::string_view value) {
  static constexpr std::array<std::string_view, 4> ways_to_say_off{"", "0", "off", "Off"};
  return vm.frame == nullptr || setting_is_on(value) || std::ranges::any_of(ways_to_say_off, [&](std::string_view off) {
           return vm.settings.is_from_host(name, off);
         });
}

bool apply_read_only(Vm& vm, std::string_view value) { return may_set_guard(vm, "phar.readonly", value); }
bool apply_require_hash(Vm& vm, std::string_view value) { return may_set_guard(vm, "phar.require_hash", value); }

constexpr auto settings =
    builtin_table(setting("phar.readonly", "1", apply_read_only), setting("phar.require_hash", "1", apply_require_hash),
                  setting("phar.cache_list", "").host_only());

constexpr PharWrapper wrapper;
constexpr std::array wrappers{WrapperOffer{"phar", &wrapper}};
constexpr StreamOffers offers{{.settings = settings}, wrappers};
constexpr std::array<const Builtins*, 3> parts{&offers, &archive_builtins, &file_info_builtins};

}  // namespace
}  // namespace phar

extern constexpr Module phar_module{"Phar", phar::parts};

}  // namespace minphp
