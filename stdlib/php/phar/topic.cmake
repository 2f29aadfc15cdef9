minphp_uses(spl spl_files zlib)

minphp_topic(OPTIONAL HEADERS zlib.h nettle/nettle-meta.h LIBRARIES z nettle)
