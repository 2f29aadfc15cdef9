minphp_uses()

minphp_topic(OPTIONAL HEADERS openssl/ssl.h LIBRARIES ssl crypto)
