minphp_uses()

minphp_topic(ALWAYS HEADERS pcre2.h LIBRARIES pcre2-8)
