#include "cli/php_names.h"

#include <strings.h>

#include <cstring>

namespace cli {
namespace {

// Of the extensions that every PHP has. A space stands on both sides of each name.
constexpr std::string_view functions =
    " cal_days_in_month cal_from_jd cal_info cal_to_jd checkdnsrr chroot date_sun_info date_sunrise date_sunset dl "
    "dns_check_record dns_get_mx dns_get_record easter_date easter_days frenchtojd ftok get_browser "
    "get_meta_tags getmxrr gregoriantojd hebrev iptcembed iptcparse jddayofweek "
    "jdmonthname jdtofrench jdtogregorian jdtojewish jdtojulian jdtounix jewishtojd juliantojd mail "
    "mb_convert_kana mb_send_mail nl_langinfo output_add_rewrite_var output_reset_rewrite_vars pcntl_unshare "
    "phpcredits strptime unixtojd zend_version ";

constexpr std::string_view classes =
    " Pcntl\\QosClass ReflectionZendExtension Uri\\InvalidUriException Uri\\Rfc3986\\Uri Uri\\UriComparisonMode "
    "Uri\\UriError Uri\\UriException Uri\\WhatWg\\InvalidUrlException Uri\\WhatWg\\Url "
    "Uri\\WhatWg\\UrlValidationError Uri\\WhatWg\\UrlValidationErrorType ";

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
