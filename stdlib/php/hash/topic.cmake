minphp_uses()

# libdeflate is for its CRC-32 and Adler-32, which use the processor's vector instructions.
minphp_topic(ON_FIRST_USE HEADERS nettle/nettle-meta.h xxhash.h libdeflate.h LIBRARIES nettle ARCHIVES xxhash deflate)
