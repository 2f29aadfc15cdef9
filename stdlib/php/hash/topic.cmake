minphp_uses()

minphp_link_library(minphp_stdlib HEADER nettle/nettle-meta.h NAMES nettle LARGE)
minphp_link_library(minphp_stdlib HEADER xxhash.h NAMES xxhash)
# For its CRC-32 and Adler-32, which use the processor's vector instructions.
minphp_link_library(minphp_stdlib HEADER libdeflate.h NAMES deflate)
