// The streams of a wrapper that a script has written. Each calls the methods of one object of its class.
#pragma once

#include "stdlib/io/folder_stream.h"

namespace minphp::user_streams {

inline constexpr std::string_view label = "user-space";

// Calls a method, and warns if there is none. Undefined in that case, and if the call fails.
Value call_required(Call& call, Object& handler, std::string_view method, std::initializer_list<Value> arguments = {});
// Reads what stream_stat() or url_stat() has given. False unless that is an array.
bool read_status(Vm& vm, const Value& given, struct stat& result);

Ref<Stream> make_stream(Call& call, ObjectRef handler, std::string_view mode);
Ref<FolderStream> make_folder(Vm& vm, ObjectRef handler);

}  // namespace minphp::user_streams
