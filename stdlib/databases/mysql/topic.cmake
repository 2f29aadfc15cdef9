minphp_uses()

minphp_topic(OPTIONAL HEADERS mariadb/mysql.h LIBRARIES mariadb)
