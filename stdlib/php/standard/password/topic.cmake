minphp_uses()

minphp_topic(ON_FIRST_USE HEADERS crypt.h argon2.h nettle/memops.h LIBRARIES crypt argon2 nettle)
