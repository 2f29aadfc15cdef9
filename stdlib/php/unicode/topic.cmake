minphp_uses()

minphp_topic(ON_FIRST_USE HEADERS utf8proc.h LIBRARIES utf8proc)
