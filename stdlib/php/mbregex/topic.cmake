minphp_uses(mbstring)

minphp_topic(OPTIONAL HEADERS oniguruma.h LIBRARIES onig)
