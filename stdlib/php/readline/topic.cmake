minphp_uses()

minphp_topic(OPTIONAL HEADERS histedit.h LIBRARIES edit)
