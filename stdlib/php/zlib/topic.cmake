minphp_uses(output streams)

minphp_topic(OPTIONAL HEADERS zlib.h LIBRARIES z)
