minphp_uses(mysql pdo)

minphp_topic(OPTIONAL HEADERS mariadb/mysql.h LIBRARIES mariadb)
