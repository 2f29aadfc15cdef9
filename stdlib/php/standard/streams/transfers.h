// The built-ins on streams that zlib offers under other names.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "stdlib/io/stream_builtin.h"

namespace minphp {

Result<Value> php_fread(Call& call, Stream& stream, std::int64_t length);
Value php_fgetc(Call& call, Stream& stream);
Result<Value> php_fgets(Call& call, Stream& stream, std::optional<std::int64_t> length);
std::int64_t fpassthru(Call& call, Stream& stream);
Value php_fwrite(Call& call, Stream& stream, std::string_view data, std::optional<std::int64_t> length);
bool php_fclose(Call& call, Stream& stream);
bool php_feof(Call& call, Stream& stream);
int php_fseek(Call& call, Stream& stream, std::int64_t offset, std::int64_t whence);
bool php_rewind(Call& call, Stream& stream);
Value php_ftell(Call& call, Stream& stream);

}  // namespace minphp
