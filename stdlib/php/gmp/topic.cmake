minphp_uses()

minphp_topic(OPTIONAL HEADERS gmp.h LIBRARIES gmp)
