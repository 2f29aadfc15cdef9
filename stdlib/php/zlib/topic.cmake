minphp_uses(output streams)

# libdeflate decompresses whole strings, and computes checksums, several times as fast.
minphp_topic(OPTIONAL HEADERS zlib.h libdeflate.h LIBRARIES z deflate)
