minphp_uses()

minphp_topic(OPTIONAL HEADERS magic.h LIBRARIES magic)
