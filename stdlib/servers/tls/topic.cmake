minphp_uses()

minphp_optional_module(tls HEADERS openssl/ssl.h LIBRARIES ssl crypto)
