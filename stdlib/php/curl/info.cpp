// What a transfer has found out, and what libcurl says of itself.
#include "stdlib/php/curl/easy.h"
#include "stdlib/support/records.h"

namespace minphp::curl {
namespace {

// Pairs of a name and a value, one array of them for each certificate.
Array certificates_in(Heap& heap, const curl_certinfo* chain) {
  Array all(heap);
  for (int index = 0; chain != nullptr && index < chain->num_of_certs; ++index) {
    const Array fields = Array::hash(heap);
    for (const curl_slist* link = chain->certinfo[index]; link != nullptr; link = link->next) {
      const std::string_view line = link->data;
      const std::size_t colon = line.find(':');
      if (colon != std::string_view::npos)
        fields->set_text(line.substr(0, colon), String(heap, line.substr(colon + 1)));
    }
    all->append(fields);
  }
  return all;
}

template <typename T, typename Convert>
Value ask(const Easy& easy, CURLINFO item, Convert convert) {
  T answer{};
  return curl_easy_getinfo(easy.handle, item, &answer) == CURLE_OK ? Value(convert(answer)) : Value(false);
}

// False if there is no such item, and null for a text that is not known.
Value item_of(const Easy& easy, std::int64_t number) {
  Heap& heap = easy.vm.heap;
  if (number < CURLINFO_STRING || number >= CURLINFO_OFF_T + CURLINFO_STRING) return false;
  const auto item = static_cast<CURLINFO>(number);
  const std::int64_t type = number & CURLINFO_TYPEMASK;
  if (type == CURLINFO_STRING)
    return ask<char*>(easy, item, [&](const char* text) { return text_or_null(heap, text); });
  if (type == CURLINFO_LONG) return ask<long>(easy, item, std::identity());
  if (type == CURLINFO_DOUBLE) return ask<double>(easy, item, std::identity());
  if (type == CURLINFO_OFF_T) return ask<curl_off_t>(easy, item, std::identity());
  if (item == CURLINFO_CERTINFO) {
    return ask<curl_certinfo*>(easy, item, [&](const curl_certinfo* chain) { return certificates_in(heap, chain); });
  }
  // The other items of this type are pointers to libcurl's own things.
  if (item != CURLINFO_COOKIELIST && item != CURLINFO_SSL_ENGINES) return false;
  const InLibrary scope(easy.vm);
  return ask<curl_slist*>(easy, item, [&](curl_slist* list) {
    Array texts(heap);
    for (const curl_slist* link = list; link != nullptr; link = link->next) texts->append(String(heap, link->data));
    curl_slist_free_all(list);
    return texts;
  });
}

struct Entry {
  std::string_view name;
  CURLINFO item;
};
constexpr auto entries = std::to_array<Entry>({
    {"url", CURLINFO_EFFECTIVE_URL},
    {"content_type", CURLINFO_CONTENT_TYPE},
    {"http_code", CURLINFO_RESPONSE_CODE},
    {"header_size", CURLINFO_HEADER_SIZE},
    {"request_size", CURLINFO_REQUEST_SIZE},
    {"filetime", CURLINFO_FILETIME},
    {"ssl_verify_result", CURLINFO_SSL_VERIFYRESULT},
    {"redirect_count", CURLINFO_REDIRECT_COUNT},
    {"total_time", CURLINFO_TOTAL_TIME},
    {"namelookup_time", CURLINFO_NAMELOOKUP_TIME},
    {"connect_time", CURLINFO_CONNECT_TIME},
    {"pretransfer_time", CURLINFO_PRETRANSFER_TIME},
    {"size_upload", CURLINFO_SIZE_UPLOAD},
    {"size_download", CURLINFO_SIZE_DOWNLOAD},
    {"speed_download", CURLINFO_SPEED_DOWNLOAD},
    {"speed_upload", CURLINFO_SPEED_UPLOAD},
    {"download_content_length", CURLINFO_CONTENT_LENGTH_DOWNLOAD},
    {"upload_content_length", CURLINFO_CONTENT_LENGTH_UPLOAD},
    {"starttransfer_time", CURLINFO_STARTTRANSFER_TIME},
    {"redirect_time", CURLINFO_REDIRECT_TIME},
    {"redirect_url", CURLINFO_REDIRECT_URL},
    {"primary_ip", CURLINFO_PRIMARY_IP},
    {"certinfo", CURLINFO_CERTINFO},
    {"primary_port", CURLINFO_PRIMARY_PORT},
    {"local_ip", CURLINFO_LOCAL_IP},
    {"local_port", CURLINFO_LOCAL_PORT},
    {"http_version", CURLINFO_HTTP_VERSION},
    {"protocol", CURLINFO_PROTOCOL},
    {"ssl_verifyresult", CURLINFO_PROXY_SSL_VERIFYRESULT},
    {"scheme", CURLINFO_SCHEME},
    {"appconnect_time_us", CURLINFO_APPCONNECT_TIME_T},
    {"connect_time_us", CURLINFO_CONNECT_TIME_T},
    {"namelookup_time_us", CURLINFO_NAMELOOKUP_TIME_T},
    {"pretransfer_time_us", CURLINFO_PRETRANSFER_TIME_T},
    {"redirect_time_us", CURLINFO_REDIRECT_TIME_T},
    {"starttransfer_time_us", CURLINFO_STARTTRANSFER_TIME_T},
    {"total_time_us", CURLINFO_TOTAL_TIME_T},
    {"effective_method", CURLINFO_EFFECTIVE_METHOD},
    {"capath", CURLINFO_CAPATH},
    {"cainfo", CURLINFO_CAINFO},
});

Array all_items(const Easy& easy) {
  Array all = Array::hash(easy.vm.heap, entries.size() + 1);
  for (const Entry& entry : entries) {
    if (entry.item == CURLINFO_EFFECTIVE_METHOD && easy.request_head)
      all->set_text("request_header", easy.request_head);
    Value value = item_of(easy, entry.item);
    if (value.is_null() && entry.item != CURLINFO_CONTENT_TYPE) value = String::empty_string();
    if (!value.is_false()) all->set_text(entry.name, std::move(value));
  }
  return all;
}

Value get_info(Call& /*call*/, Object& object, std::optional<std::int64_t> number) {
  const Easy& easy = object.state<Easy>();
  if (!number) return all_items(easy);
  if (*number == own_option::header_out) return or_false(easy.request_head);
  if (*number == CURLINFO_PRIVATE)
    return easy.settings.private_data.is_undefined() ? false : easy.settings.private_data;
  const Value item = item_of(easy, *number);
  return item.is_null() ? false : item;
}

Array list_features(Heap& heap, int bits) {
  struct Feature {
    std::string_view name;
    int bit;
  };
#define MINPHP_FEATURE(name, bit) \
  Feature { name, CURL_VERSION_##bit }
  constexpr std::array features{MINPHP_FEATURE("AsynchDNS", ASYNCHDNS),
                                MINPHP_FEATURE("CharConv", CONV),
                                MINPHP_FEATURE("Debug", DEBUG),
                                MINPHP_FEATURE("GSS-Negotiate", GSSNEGOTIATE),
                                MINPHP_FEATURE("IDN", IDN),
                                MINPHP_FEATURE("IPv6", IPV6),
                                MINPHP_FEATURE("krb4", KERBEROS4),
                                MINPHP_FEATURE("Largefile", LARGEFILE),
                                MINPHP_FEATURE("libz", LIBZ),
                                MINPHP_FEATURE("NTLM", NTLM),
                                MINPHP_FEATURE("NTLMWB", NTLM_WB),
                                MINPHP_FEATURE("SPNEGO", SPNEGO),
                                MINPHP_FEATURE("SSL", SSL),
                                MINPHP_FEATURE("SSPI", SSPI),
                                MINPHP_FEATURE("TLS-SRP", TLSAUTH_SRP),
                                MINPHP_FEATURE("HTTP2", HTTP2),
                                MINPHP_FEATURE("GSSAPI", GSSAPI),
                                MINPHP_FEATURE("KERBEROS5", KERBEROS5),
                                MINPHP_FEATURE("UNIX_SOCKETS", UNIX_SOCKETS),
                                MINPHP_FEATURE("PSL", PSL),
                                MINPHP_FEATURE("HTTPS_PROXY", HTTPS_PROXY),
                                MINPHP_FEATURE("MULTI_SSL", MULTI_SSL),
                                MINPHP_FEATURE("BROTLI", BROTLI),
                                MINPHP_FEATURE("ALTSVC", ALTSVC),
                                MINPHP_FEATURE("HTTP3", HTTP3),
                                MINPHP_FEATURE("UNICODE", UNICODE),
                                MINPHP_FEATURE("ZSTD", ZSTD),
                                MINPHP_FEATURE("HSTS", HSTS),
                                MINPHP_FEATURE("GSASL", GSASL)};
#undef MINPHP_FEATURE
  Array list = Array::hash(heap, features.size());
  for (const Feature& feature : features) list->set_text(feature.name, (bits & feature.bit) != 0);
  return list;
}

Value version(Call& call) {
  const InLibrary scope(call.vm());
  const curl_version_info_data& facts = *curl_version_info(CURLVERSION_NOW);
  const auto text = [&](const char* given) { return call.string(given != nullptr ? given : ""); };
  Array protocols(call.heap());
  for (const char* const* name = facts.protocols; *name != nullptr; ++name) protocols->append(text(*name));
  return make_record(call.heap(), {{"version_number", facts.version_num},
                                   {"age", static_cast<int>(facts.age)},
                                   {"features", facts.features},
                                   {"feature_list", list_features(call.heap(), facts.features)},
                                   {"ssl_version_number", facts.ssl_version_num},
                                   {"version", text(facts.version)},
                                   {"host", text(facts.host)},
                                   {"ssl_version", text(facts.ssl_version)},
                                   {"libz_version", text(facts.libz_version)},
                                   {"protocols", std::move(protocols)},
                                   {"ares", text(facts.ares)},
                                   {"ares_num", facts.ares_num},
                                   {"libidn", text(facts.libidn)},
                                   {"iconv_ver_num", facts.iconv_ver_num},
                                   {"libssh_version", text(facts.libssh_version)},
                                   {"brotli_ver_num", facts.brotli_ver_num},
                                   {"brotli_version", text(facts.brotli_version)}});
}

// The codes are small numbers, and any other gets libcurl's text for an unknown one.
template <typename Code, auto describe, int unknown>
Value describe_code(Call& call, std::int64_t code) {
  const std::int64_t lowest = std::is_same_v<Code, CURLMcode> ? CURLM_CALL_MULTI_PERFORM : 0;
  return call.string(describe(static_cast<Code>(code >= lowest && code < unknown ? code : unknown)));
}

constexpr auto functions = builtin_table(
    builtin<get_info>("curl_getinfo(CurlHandle $handle, ?int $option = null): mixed"),
    builtin<version>("curl_version(): array|false"),
    builtin<describe_code<CURLcode, curl_easy_strerror, CURL_LAST>>("curl_strerror(int $error_code): ?string"),
    builtin<describe_code<CURLMcode, curl_multi_strerror, CURLM_LAST>>("curl_multi_strerror(int $error_code): ?string"),
    builtin<describe_code<CURLSHcode, curl_share_strerror, CURLSHE_LAST>>(
        "curl_share_strerror(int $error_code): ?string"));

}  // namespace

extern constexpr Builtins info_builtins{.functions = functions};

}  // namespace minphp::curl
