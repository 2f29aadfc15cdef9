minphp_uses(coroutine)

minphp_topic(OPTIONAL HEADERS mariadb/mysql.h LIBRARIES mariadb)
