// zlib: compressed strings, files, filters and pages.
#include "stdlib/php/standard/streams/transfers.h"
#include "stdlib/php/zlib/codec.h"
#include "stdlib/php/zlib/streams.h"

namespace minphp {
namespace zlib {

extern const Builtins string_builtins;
extern const Builtins file_builtins;
extern const Builtins output_builtins;

namespace {

// These take any stream.
constexpr auto functions = builtin_table(
    builtin<php_fwrite>("gzwrite(resource $stream, string $data, ?int $length = null): int|false"),
    builtin<php_fwrite>("gzputs(resource $stream, string $data, ?int $length = null): int|false"),
    builtin<php_rewind>("gzrewind(resource $stream): bool"), builtin<php_fclose>("gzclose(resource $stream): bool"),
    builtin<php_feof>("gzeof(resource $stream): bool"), builtin<php_fgetc>("gzgetc(resource $stream): string|false"),
    builtin<fpassthru>("gzpassthru(resource $stream): int"),
    builtin<php_fseek>("gzseek(resource $stream, int $offset, int $whence = SEEK_SET): int"),
    builtin<php_ftell>("gztell(resource $stream): int|false"),
    builtin<php_fread>("gzread(resource $stream, int $length): string|false"),
    builtin<php_fgets>("gzgets(resource $stream, ?int $length = null): string|false"));

constexpr auto constants = builtin_table(
    constant("FORCE_GZIP", encoding::gzip), constant("FORCE_DEFLATE", encoding::deflate),
    constant("ZLIB_ENCODING_RAW", encoding::raw), constant("ZLIB_ENCODING_GZIP", encoding::gzip),
    constant("ZLIB_ENCODING_DEFLATE", encoding::deflate), constant("ZLIB_NO_FLUSH", Z_NO_FLUSH),
    constant("ZLIB_PARTIAL_FLUSH", Z_PARTIAL_FLUSH), constant("ZLIB_SYNC_FLUSH", Z_SYNC_FLUSH),
    constant("ZLIB_FULL_FLUSH", Z_FULL_FLUSH), constant("ZLIB_BLOCK", Z_BLOCK), constant("ZLIB_FINISH", Z_FINISH),
    constant("ZLIB_FILTERED", Z_FILTERED), constant("ZLIB_HUFFMAN_ONLY", Z_HUFFMAN_ONLY), constant("ZLIB_RLE", Z_RLE),
    constant("ZLIB_FIXED", Z_FIXED), constant("ZLIB_DEFAULT_STRATEGY", Z_DEFAULT_STRATEGY),
    constant("ZLIB_VERSION", ZLIB_VERSION), constant("ZLIB_VERNUM", ZLIB_VERNUM), constant("ZLIB_OK", Z_OK),
    constant("ZLIB_STREAM_END", Z_STREAM_END), constant("ZLIB_NEED_DICT", Z_NEED_DICT), constant("ZLIB_ERRNO", Z_ERRNO),
    constant("ZLIB_STREAM_ERROR", Z_STREAM_ERROR), constant("ZLIB_DATA_ERROR", Z_DATA_ERROR),
    constant("ZLIB_MEM_ERROR", Z_MEM_ERROR), constant("ZLIB_BUF_ERROR", Z_BUF_ERROR),
    constant("ZLIB_VERSION_ERROR", Z_VERSION_ERROR));

constexpr GzipWrapper gzip_wrapper;
constexpr std::array wrappers{WrapperOffer{"compress.zlib", &gzip_wrapper}};
constexpr std::array filters{FilterOffer{"zlib.*", make_zlib_filter}};
constexpr StreamOffers offers{{.functions = functions, .constants = constants}, wrappers, filters};
constexpr std::array<const Builtins*, 4> parts{&offers, &file_builtins, &string_builtins, &output_builtins};

}  // namespace
}  // namespace zlib

extern constexpr Module zlib_module{"zlib", zlib::parts};

}  // namespace minphp
