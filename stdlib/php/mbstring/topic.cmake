minphp_uses(strings)

minphp_topic(ALWAYS HEADERS utf8proc.h ARCHIVES utf8proc)
