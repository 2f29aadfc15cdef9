// The constants and settings that tell how PHP was built and where it is installed.
#include "stdlib/support/installation.h"

#include "stdlib/support/setting_messages.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// minphp lacks what the following settings would turn on. Libraries read them, and a php.ini repeats their defaults.
bool is_off(Vm& /*vm*/, std::string_view value) { return !setting_is_on(value); }
bool is_empty(Vm& /*vm*/, std::string_view value) { return value.empty(); }

bool apply_leak_reports(Vm& vm, std::string_view value) {
  if (!setting_is_on(value)) raise_about_setting(vm, level::deprecated, "Directive 'report_memleaks' is deprecated");
  return true;
}

constexpr auto settings = builtin_table(
    setting("docref_root", "", is_empty), setting("docref_ext", "", is_empty),
    setting("enable_dl", "0", is_off).host_only(), setting("xmlrpc_errors", "0", is_off).host_only(),
    setting("zend.multibyte", "0", is_off).host_only(setting_access::per_directory),
    setting("zend.script_encoding", {}, is_empty), setting("doc_root", {}, is_empty).host_only(),
    setting("user_dir", {}, is_empty).host_only(), setting("browscap", {}, is_empty).host_only(),
    // In PHP's release builds and on its command line too, no script can tell one value of these from another.
    setting("report_memleaks", "1", apply_leak_reports), setting("zend.detect_unicode", "1"),
    setting("auto_globals_jit", "1").host_only(setting_access::per_directory | setting_access::system),
    setting("user_ini.filename", ".user.ini").host_only(), setting("user_ini.cache_ttl", "300").host_only(),
    setting("extension_dir", MINPHP_LIBDIR).host_only());

constexpr auto constants =
    builtin_table(constant("PHP_PREFIX", MINPHP_PREFIX), constant("PHP_BINDIR", MINPHP_PREFIX "/bin"),
                  constant("PHP_SBINDIR", MINPHP_PREFIX "/sbin"), constant("PHP_MANDIR", MINPHP_PREFIX "/share/man"),
                  constant("PHP_LIBDIR", MINPHP_LIBDIR), constant("PHP_EXTENSION_DIR", MINPHP_LIBDIR),
                  constant("PHP_DATADIR", MINPHP_PREFIX "/share"), constant("PHP_SYSCONFDIR", "/etc"),
                  constant("PHP_LOCALSTATEDIR", "/var"), constant("PHP_CONFIG_FILE_PATH", ini_folder),
                  constant("PHP_CONFIG_FILE_SCAN_DIR", scanned_ini_folder),
                  constant("PEAR_INSTALL_DIR", "/usr/share/php"), constant("PEAR_EXTENSION_DIR", MINPHP_LIBDIR),
                  constant("PHP_BUILD_DATE", php_build_date), constant("ZEND_VM_KIND", "ZEND_VM_KIND_TAILCALL"));

}  // namespace

extern constexpr Builtins installation_builtins{.constants = constants, .settings = settings};

}  // namespace minphp
