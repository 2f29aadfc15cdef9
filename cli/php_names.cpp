#include "cli/php_names.h"

#include <strings.h>

#include <cstring>

namespace cli {
namespace {

// Of the extensions that every PHP has. A space stands on both sides of each name.
constexpr std::string_view functions =
    " assert_options bcadd bcceil bccomp bcdiv bcdivmod bcfloor bcmod bcmul bcpow bcpowmod bcround bcscale bcsqrt "
    "bcsub cal_days_in_month cal_from_jd cal_info cal_to_jd checkdnsrr chgrp chown chroot cli_get_process_title "
    "cli_set_process_title closelog connection_aborted connection_status convert_uudecode convert_uuencode crypt "
    "date_add date_create date_create_from_format date_create_immutable date_create_immutable_from_format "
    "date_date_set date_diff date_format date_get_last_errors date_interval_create_from_date_string "
    "date_interval_format date_isodate_set date_modify date_offset_get date_parse date_parse_from_format date_sub "
    "date_sun_info date_sunrise date_sunset date_time_set date_timestamp_get date_timestamp_set date_timezone_get "
    "date_timezone_set debug_zval_dump deflate_add deflate_init dir disk_free_space disk_total_space "
    "diskfreespace dl dns_check_record dns_get_mx dns_get_record easter_date easter_days filegroup fileinode "
    "fileowner filter_has_var filter_id filter_input filter_input_array filter_list filter_var_array finfo_buffer "
    "finfo_close finfo_file finfo_open finfo_set_flags frenchtojd ftok gc_mem_caches get_browser get_cfg_var "
    "get_current_user get_extension_funcs get_headers get_html_translation_table get_meta_tags get_resources "
    "gethostbyaddr getimagesize getimagesizefromstring getlastmod getmxrr getmygid getmyinode getmyuid "
    "getprotobyname getprotobynumber getrusage getservbyname getservbyport gmstrftime gregoriantojd gzclose "
    "gzcompress gzdecode gzdeflate gzencode gzeof gzfile gzgetc gzgets gzinflate gzopen gzpassthru gzputs gzread "
    "gzrewind gzseek gztell gzuncompress gzwrite header header_register_callback header_remove headers_list "
    "headers_sent hebrev highlight_file highlight_string http_clear_last_response_headers "
    "http_get_last_response_headers http_response_code iconv iconv_get_encoding iconv_mime_decode "
    "iconv_mime_decode_headers iconv_mime_encode iconv_set_encoding iconv_strlen iconv_strpos iconv_strrpos "
    "iconv_substr ignore_user_abort image_type_to_extension image_type_to_mime_type inflate_add "
    "inflate_get_read_len inflate_get_status inflate_init ini_alter ini_get_all iptcembed iptcparse "
    "is_uploaded_file jddayofweek jdmonthname jdtofrench jdtogregorian jdtojewish jdtojulian jdtounix jewishtojd "
    "juliantojd lcg_value lchgrp lchown link linkinfo localeconv localtime mail mb_convert_kana "
    "mb_decode_mimeheader mb_detect_order mb_encode_mimeheader mb_encode_numericentity "
    "mb_encoding_aliases mb_ereg mb_ereg_match mb_ereg_replace mb_ereg_replace_callback mb_ereg_search "
    "mb_ereg_search_getpos mb_ereg_search_getregs mb_ereg_search_init mb_ereg_search_pos mb_ereg_search_regs "
    "mb_ereg_search_setpos mb_eregi mb_eregi_replace mb_get_info mb_http_input mb_http_output mb_language "
    "mb_list_encodings mb_output_handler mb_parse_str mb_preferred_mime_name mb_regex_encoding "
    "mb_regex_set_options mb_send_mail mb_split mb_strrichr mb_substitute_character metaphone mime_content_type "
    "move_uploaded_file net_get_interfaces nl_langinfo ob_gzhandler openlog output_add_rewrite_var "
    "output_reset_rewrite_vars parse_ini_file parse_ini_string pcntl_alarm pcntl_async_signals pcntl_errno "
    "pcntl_exec pcntl_fork pcntl_get_last_error pcntl_getcpu pcntl_getcpuaffinity pcntl_getpriority "
    "pcntl_setcpuaffinity pcntl_setpriority pcntl_signal pcntl_signal_dispatch pcntl_signal_get_handler "
    "pcntl_sigprocmask pcntl_sigtimedwait pcntl_sigwaitinfo pcntl_strerror pcntl_unshare pcntl_wait pcntl_waitid "
    "pcntl_waitpid pcntl_wexitstatus pcntl_wifcontinued pcntl_wifexited pcntl_wifsignaled pcntl_wifstopped "
    "pcntl_wstopsig pcntl_wtermsig pfsockopen "
    "phpcredits phpinfo posix_access posix_ctermid posix_eaccess posix_errno posix_fpathconf posix_get_last_error "
    "posix_getcwd posix_getegid posix_geteuid posix_getgid posix_getgrgid posix_getgrnam posix_getgroups "
    "posix_getlogin posix_getpgid posix_getpgrp posix_getpid posix_getppid posix_getpwnam posix_getpwuid "
    "posix_getrlimit posix_getsid posix_getuid posix_initgroups posix_isatty posix_kill posix_mkfifo posix_mknod "
    "posix_pathconf posix_setegid posix_seteuid posix_setgid posix_setpgid posix_setrlimit posix_setsid "
    "posix_setuid posix_strerror posix_sysconf posix_times posix_ttyname posix_uname proc_nice readgzfile "
    "request_parse_body set_file_buffer setcookie setrawcookie show_source "
    "spl_autoload spl_autoload_extensions spl_classes strcoll stream_bucket_append stream_bucket_make_writeable "
    "stream_bucket_new stream_bucket_prepend stream_context_get_params stream_context_set_params "
    "stream_filter_append stream_filter_prepend stream_filter_register stream_filter_remove stream_get_filters "
    "stream_get_wrappers stream_register_wrapper stream_supports_lock "
    "stream_wrapper_register stream_wrapper_restore stream_wrapper_unregister strftime strptime sys_getloadavg "
    "syslog timezone_abbreviations_list timezone_identifiers_list timezone_location_get timezone_name_from_abbr "
    "timezone_name_get timezone_offset_get timezone_open timezone_transitions_get timezone_version_get unixtojd "
    "utf8_decode utf8_encode zend_version zlib_decode zlib_encode zlib_get_coding_type ";

constexpr std::string_view classes =
    " BcMath\\Number DateInvalidOperationException DateMalformedPeriodStringException DateObjectError DatePeriod "
    "DateRangeError DeflateContext DelayedTargetValidation Directory Filter\\FilterException "
    "Filter\\FilterFailedException GlobIterator InflateContext InternalIterator Pcntl\\QosClass PropertyHookType "
    "Random\\BrokenRandomEngineError Random\\CryptoSafeEngine Random\\Engine Random\\Engine\\Mt19937 "
    "Random\\Engine\\PcgOneseq128XslRr64 Random\\Engine\\Secure Random\\Engine\\Xoshiro256StarStar "
    "Random\\IntervalBoundary Random\\RandomError Random\\Randomizer RecursiveCachingIterator RecursiveRegexIterator "
    "RecursiveTreeIterator ReflectionConstant ReflectionExtension ReflectionFiber ReflectionReference "
    "ReflectionZendExtension RequestParseBodyException SplFileObject SplTempFileObject StreamBucket "
    "Uri\\InvalidUriException Uri\\Rfc3986\\Uri Uri\\UriComparisonMode Uri\\UriError Uri\\UriException "
    "Uri\\WhatWg\\InvalidUrlException Uri\\WhatWg\\Url Uri\\WhatWg\\UrlValidationError "
    "Uri\\WhatWg\\UrlValidationErrorType finfo php_user_filter ";

// Other extensions are known by how their names begin: each prefix, "=", and the extension unless that is the prefix.
constexpr std::string_view function_prefixes =
    "apcu_= bz=bz2 curl_= exif_= ftp_= gmp_= grapheme_=intl imagecreate=gd ldap_= libxml_= mysqli_= numfmt_=intl "
    "opcache_= openssl_= pg_=pgsql readline= session_= simplexml_= socket_=sockets sodium_= transliterator_=intl xml_= "
    "xmlwriter_= ";
constexpr std::string_view class_prefixes =
    "Collator=intl Curl= DOM= Dom\\=DOM finfo=fileinfo GMP= Intl= mysqli= Normalizer=intl NumberFormatter=intl PDO= "
    "Phar= SimpleXML= Soap= SQLite3= XMLReader= XMLWriter= XSLT=xsl ZipArchive=zip ";

std::string home_in(std::string_view names, std::string_view prefixes, std::string_view name) {
  const std::string text(name);
  if (strcasestr(names.data(), (" " + text + " ").c_str()) != nullptr) return "PHP";
  while (!prefixes.empty()) {
    const std::string_view row = prefixes.substr(0, prefixes.find(' '));
    prefixes.remove_prefix(row.size() + 1);
    const std::string_view prefix = row.substr(0, row.find('='));
    if (strncasecmp(text.c_str(), prefix.data(), prefix.size()) != 0) continue;
    // A Domain is not of the DOM.
    const bool continues_word = prefix == "DOM" && !name.starts_with("DOM");
    const std::string_view named = row.substr(prefix.size() + 1);
    const std::string_view extension = named.empty() ? prefix.substr(0, prefix.find('_')) : named;
    if (!continues_word) return "PHP's " + std::string(extension) + " extension";
  }
  return {};
}

}  // namespace

std::string home_of_function(std::string_view name) { return home_in(functions, function_prefixes, name); }
std::string home_of_class(std::string_view name) { return home_in(classes, class_prefixes, name); }

}  // namespace cli
