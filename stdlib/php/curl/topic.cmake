minphp_uses()

minphp_topic(OPTIONAL HEADERS curl/curl.h LIBRARIES curl)
