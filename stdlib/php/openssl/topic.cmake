minphp_uses(tls)

minphp_topic(OPTIONAL HEADERS openssl/evp.h LIBRARIES crypto)
