// Users and groups.
#include "stdlib/support/accounts.h"

#include <unistd.h>

#include <array>

#include "base/platform/unix_extras.h"
#include "stdlib/php/posix/last_error.h"

namespace minphp::posix {
namespace {

String text_of(Call& call, const char* text) { return call.string(text != nullptr ? text : ""); }

Value described(Call& call, const Account<passwd>& user) {
  if (!user) return fail(call, user.error());
  Array array = Array::hash(call.heap(), 7);
  array->set_text("name", text_of(call, user->pw_name));
  array->set_text("passwd", text_of(call, user->pw_passwd));
  array->set_text("uid", std::int64_t{user->pw_uid});
  array->set_text("gid", std::int64_t{user->pw_gid});
  array->set_text("gecos", text_of(call, user->pw_gecos));
  array->set_text("dir", text_of(call, user->pw_dir));
  array->set_text("shell", text_of(call, user->pw_shell));
  return array;
}

Value described(Call& call, const Account<group>& found) {
  if (!found) return fail(call, found.error());
  Array members(call.heap());
  for (char* const* member = found->gr_mem; *member != nullptr; ++member) members->append(call.string(*member));
  Array array = Array::hash(call.heap(), 4);
  array->set_text("name", text_of(call, found->gr_name));
  array->set_text("passwd", text_of(call, found->gr_passwd));
  array->set_text("members", std::move(members));
  array->set_text("gid", std::int64_t{found->gr_gid});
  return array;
}

// Some of the system's look-ups copy a name to the stack.
constexpr std::size_t longest_name = 1024;

template <typename Entry, auto look_up>
Value by_name(Call& call, const String& name) {
  if (name.size() > longest_name) return fail(call, 0);
  return may_look(call) ? described(call, Account<Entry>(look_up, name.c_str())) : false;
}

template <typename Entry, auto look_up>
Value by_number(Call& call, std::int64_t id) {
  if (!std::in_range<uid_t>(id)) return fail(call, 0);
  return may_look(call) ? described(call, Account<Entry>(look_up, static_cast<uid_t>(id))) : false;
}

Value own_groups(Call& call) {
  if (!may_look(call)) return false;
  std::vector<gid_t> ids(std::max(getgroups(0, nullptr), 1));
  const int count = getgroups(static_cast<int>(ids.size()), ids.data());
  if (!succeeded(call, count >= 0)) return false;
  Array list(call.heap());
  for (int index = 0; index < count; ++index) list->append(std::int64_t{ids[index]});
  return list;
}

Value login_name(Call& call) {
  if (!may_look(call)) return false;
  std::array<char, longest_name> name{};
  const int error = getlogin_r(name.data(), name.size());
  return error == 0 ? Value(call.string(name.data())) : Value(fail(call, error));
}

bool join_groups(Call& call, const String& user, std::int64_t first_group) {
  return !user.empty() && user.size() <= longest_name && may_change(call) &&
         succeeded(call, platform::join_groups_of(user.c_str(), static_cast<gid_t>(first_group)));
}

constexpr auto functions = builtin_table(
    builtin<own_groups>("posix_getgroups(): array|false"), builtin<login_name>("posix_getlogin(): string|false"),
    builtin<by_name<group, getgrnam_r>>("posix_getgrnam(string $name): array|false"),
    builtin<by_number<group, getgrgid_r>>("posix_getgrgid(int $group_id): array|false"),
    builtin<by_name<passwd, getpwnam_r>>("posix_getpwnam(string $username): array|false"),
    builtin<by_number<passwd, getpwuid_r>>("posix_getpwuid(int $user_id): array|false"),
    builtin<join_groups>("posix_initgroups(string $username, int $group_id): bool"));

}  // namespace

extern constexpr Builtins account_builtins{.functions = functions};

}  // namespace minphp::posix
