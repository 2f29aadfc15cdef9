// The optional modules, for Options::modules. To take one in, also link its library: minphp::tls, or -lminphp_tls.
// A module grants nothing: what it does with files, the network or processes needs the usual grant.
#pragma once

namespace minphp::api {

struct Module;

namespace modules {

const Module* bcmath();
const Module* curl();
const Module* dom();
const Module* fileinfo();
const Module* gmp();
const Module* http();
const Module* http_client();
const Module* libxml();
const Module* locale();
const Module* mbregex();
const Module* mongodb();
const Module* mysql();
const Module* openssl();
const Module* parallel();
const Module* pcntl();
const Module* pdo();
const Module* pdo_mysql();
const Module* pdo_pgsql();
const Module* pdo_sqlite();
const Module* phar();
const Module* readline();
const Module* server();
const Module* simplexml();
const Module* tls();
const Module* xml();
const Module* xmlreader();
const Module* xmlwriter();
const Module* zlib();

// The standard modules that minphp::core lacks. A host on that library links minphp::core_pcre, and so on, to take one
// in. minphp::minphp has them already, and to list one there changes nothing.
const Module* assertions();
const Module* configuration();
const Module* coroutine();
const Module* date();
const Module* date_extras();
const Module* files();
const Module* filter();
const Module* hash();
const Module* highlight();
const Module* http_wrapper();
const Module* iconv();
const Module* images();
const Module* mbstring();
const Module* mbstring_messages();
const Module* network();
const Module* password();
const Module* pcre();
const Module* posix();
const Module* process();
const Module* randomizer();
const Module* rare_strings();
const Module* reflection();
const Module* request();
const Module* session();
const Module* spl_files();
const Module* spl_iterators();
const Module* stream_filters();
const Module* streams();
const Module* system();
const Module* tokenizer();
const Module* user_streams();
const Module* unicode();

}  // namespace modules
}  // namespace minphp::api
