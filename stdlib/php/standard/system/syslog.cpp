// openlog(), syslog() and closelog().
#include <syslog.h>

#include "vm/sdk/builtin.h"
#include "vm/sdk/logs.h"

namespace minphp {
namespace {

bool open_log(Call& call, std::string_view prefix, std::int64_t flags, std::int64_t facility) {
  constexpr std::size_t longest_prefix = 1024;
  auto& options = call.vm().state<SystemLogOptions>();
  options.prefix = until_nul(prefix).substr(0, longest_prefix);
  options.flags = static_cast<int>(flags);
  options.facility = static_cast<int>(facility);
  return true;
}

bool close_log(Call& call) {
  auto& options = call.vm().state<SystemLogOptions>();
  options.prefix.reset();
  options.flags = 0;
  return true;
}

bool write_log(Call& call, std::int64_t priority, std::string_view message) {
  send_to_system_log(call.vm(), static_cast<int>(priority), message, true);
  return true;
}

constexpr auto functions = builtin_table(builtin<open_log>("openlog(string $prefix, int $flags, int $facility): true"),
                                         builtin<close_log>("closelog(): true"),
                                         builtin<write_log>("syslog(int $priority, string $message): true"));

#define MINPHP_SAME(name) constant(#name, name)
constexpr auto constants = builtin_table(
    MINPHP_SAME(LOG_EMERG), MINPHP_SAME(LOG_ALERT), MINPHP_SAME(LOG_CRIT), MINPHP_SAME(LOG_ERR),
    MINPHP_SAME(LOG_WARNING), MINPHP_SAME(LOG_NOTICE), MINPHP_SAME(LOG_INFO), MINPHP_SAME(LOG_DEBUG),
    MINPHP_SAME(LOG_KERN), MINPHP_SAME(LOG_USER), MINPHP_SAME(LOG_MAIL), MINPHP_SAME(LOG_DAEMON), MINPHP_SAME(LOG_AUTH),
    MINPHP_SAME(LOG_SYSLOG), MINPHP_SAME(LOG_LPR), MINPHP_SAME(LOG_NEWS), MINPHP_SAME(LOG_UUCP), MINPHP_SAME(LOG_CRON),
    MINPHP_SAME(LOG_AUTHPRIV), MINPHP_SAME(LOG_LOCAL0), MINPHP_SAME(LOG_LOCAL1), MINPHP_SAME(LOG_LOCAL2),
    MINPHP_SAME(LOG_LOCAL3), MINPHP_SAME(LOG_LOCAL4), MINPHP_SAME(LOG_LOCAL5), MINPHP_SAME(LOG_LOCAL6),
    MINPHP_SAME(LOG_LOCAL7), MINPHP_SAME(LOG_PID), MINPHP_SAME(LOG_CONS), MINPHP_SAME(LOG_ODELAY),
    MINPHP_SAME(LOG_NDELAY), MINPHP_SAME(LOG_NOWAIT), constant("LOG_PERROR", log_to_standard_error));
#undef MINPHP_SAME

}  // namespace

extern constexpr Builtins syslog_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
