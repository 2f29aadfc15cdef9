minphp_uses(gmp)

minphp_topic(OPTIONAL HEADERS gmp.h LIBRARIES gmp)
